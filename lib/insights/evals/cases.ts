import { and, count, desc, eq, lte } from "drizzle-orm";
import { notFound, SortroomError } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { newId } from "../../base/id.ts";
import { clip, oneLine } from "../../base/text.ts";
import { among } from "../../db/query.ts";
import { messages } from "../../db/schema/conversations.ts";
import { drafts } from "../../db/schema/drafts.ts";
import { type EvalCase, type Expected, evalCases, evalResults } from "../../db/schema/evals.ts";
import type { Mailbox } from "../../db/schema/mailboxes.ts";
import type { Run } from "../../db/schema/runs.ts";
import type { Author } from "../../db/schema/system.ts";
import type { Store } from "../../db/store.ts";
import { outcomeOf } from "../../flow/trial.ts";
import { readPasted } from "../../runs/pasted-mail.ts";
import { MOST_CASES, tooManyCases, type WrittenCase } from "./read-cases.ts";

const MOST_EARLIER = 20;

/** Keeps a handled mail as a case that expects what happened to it. A case that is already there stays as it is. */
export function saveHandledMail(store: Store, run: Run, author: Author): Promise<EvalCase> {
  return changeCases(store, async () => {
    const known = await caseFor(store, run);
    if (known) return known;
    return insertCase(store, run, { source: "saved", author, expected: await whatHappened(store, run) });
  });
}

/** A person's choice of category is the truth about that mail. `run` is the one that was corrected. */
export function saveCorrection(
  store: Store,
  { run, category, author }: { run: Run; category: string | null; author: Author },
): Promise<EvalCase> {
  return changeCases(store, async () => {
    const known = await caseFor(store, run);
    // The outcome that was expected went with the wrong category.
    const kept = known?.expected.category === category ? known.expected : { ...known?.expected, outcome: undefined };
    const content = { source: "correction" as const, author, expected: { ...kept, category } };
    if (!known) return insertCase(store, run, content);
    await store.db.update(evalCases).set(content).where(eq(evalCases.id, known.id));
    return { ...known, ...content };
  });
}

/** Adds cases from a file. A mail that was imported before gets the file's name and expectations. */
export async function importCases(
  store: Store,
  flowId: string,
  mailbox: Mailbox,
  written: WrittenCase[],
  author: Author,
) {
  const rows = new Map<string, EvalCase>();
  for (const one of written) {
    const key = keyOfCase(one);
    const read = await readWrittenCase(one, mailbox);
    const address = read.mail.replyTo?.address ?? "";
    rows.set(key, { ...read, id: newId(), flowId, mailboxId: null, address, key, source: "file", author });
  }
  return changeCases(store, async () => {
    const before = await countCases(store, flowId);
    for (const row of rows.values()) {
      await store.db
        .insert(evalCases)
        .values(row)
        .onConflictDoUpdate({
          target: [evalCases.flowId, evalCases.key],
          set: { name: row.name, expected: row.expected },
        });
    }
    const added = (await countCases(store, flowId)) - before;
    if (added > 0 && before + added > MOST_CASES) throw tooManyCases();
    return { added, updated: written.length - added };
  });
}

export function keyOfCase({ from, subject, text }: WrittenCase): string {
  return shortHash(JSON.stringify([from, subject, oneLine(text)]));
}

export async function readWrittenCase({ name, expected, ...pasted }: WrittenCase, mailbox: Mailbox) {
  const mail = await readPasted(pasted, mailbox);
  return { name, expected, mail, earlier: [], receivedAt: mail.date, conversationId: null, messageId: null };
}

export function deleteCases(store: Store, ids: string[]): Promise<void> {
  return changeCases(store, async () => {
    await store.db.delete(evalResults).where(among(evalResults.caseId, ids));
    await store.db.delete(evalCases).where(among(evalCases.id, ids));
  });
}

function changeCases<Result>(store: Store, change: () => Promise<Result>): Promise<Result> {
  return store.transaction(() => store.publish("progress", "evals").then(change), "eval-cases");
}

async function countCases(store: Store, flowId: string): Promise<number> {
  const [row] = await store.db.select({ total: count() }).from(evalCases).where(eq(evalCases.flowId, flowId));
  return row?.total ?? 0;
}

async function caseFor(store: Store, { flowId, messageId }: Run): Promise<EvalCase | undefined> {
  const [known] = await store.db
    .select()
    .from(evalCases)
    .where(and(eq(evalCases.flowId, flowId), eq(evalCases.key, messageId)));
  return known;
}

async function insertCase(store: Store, run: Run, content: Pick<EvalCase, "source" | "author" | "expected">) {
  const { flowId, mailboxId, conversationId, messageId } = run;
  const { id, mail, address, receivedAt, direction, history } = messages;
  const thread = await store.db
    .select({ id, mail, address, receivedAt, direction, history })
    .from(messages)
    .where(and(eq(messages.conversationId, conversationId), lte(id, messageId)))
    .orderBy(desc(id))
    .limit(MOST_EARLIER + 1);
  const [latest, ...before] = thread;
  if (latest?.id !== messageId) throw notFound("mail");
  const answered = before.findIndex((message) => message.direction === "out" || message.history);
  const earlier = (answered < 0 ? before : before.slice(0, answered)).map((message) => message.mail).reverse();
  const saved: EvalCase = {
    ...content,
    ...{ id: newId(), key: messageId, flowId, mailboxId, conversationId, messageId, earlier },
    name: clip(oneLine(latest.mail.subject || latest.mail.newText), 100),
    address: latest.address,
    receivedAt: latest.receivedAt,
    mail: latest.mail,
  };
  await store.db.insert(evalCases).values(saved);
  return saved;
}

async function whatHappened(store: Store, run: Run): Promise<Expected> {
  if (run.status === "working" && run.halt.type === "work") throw stillWorking();
  const proposed = await store.db
    .select({ kind: drafts.kind, status: drafts.status, automatic: drafts.automatic })
    .from(drafts)
    .where(and(eq(drafts.conversationId, run.conversationId), eq(drafts.runId, run.id)));
  const sorted = run.state.trace.some(({ kind, outcome }) => kind === "classify" && outcome);
  const category = sorted ? run.category : undefined;
  // A person turned the draft down, so a draft is no example to follow.
  if (proposed.some(({ status }) => status === "rejected")) return sorted ? { category } : { outcome: "person" };
  const outcome = proposed.some(({ kind }) => kind === "reply") ? "reply" : outcomeOf(run.halt, proposed);
  return { category, outcome: outcome === "waiting" ? "done" : outcome };
}

function stillWorking(): SortroomError {
  return new SortroomError("conflict", {
    code: "case-still-working",
    message: "This mail is still being handled.",
    remedy: "Save it once its run has ended.",
  });
}
