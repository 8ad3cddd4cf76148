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
import { outcomeOf } from "../../flow/run-state.ts";
import { readPasted } from "../../runs/pasted-mail.ts";
import { MOST_CASES, tooManyCases, type WrittenCase } from "./read-cases.ts";

const MOST_EARLIER = 20;

/** Keeps a handled mail as a case that expects what happened to it. A case that is already there stays as it is. */
export function saveHandledMail(store: Store, run: Run, author: Author): Promise<EvalCase> {
  return keepCase(
    store,
    run,
    async (known) => known ?? { source: "saved", author, expected: await whatHappened(store, run) },
  );
}

/** A person's choice of category is the truth about that mail. `run` is the one that was corrected. */
export function saveCorrection(
  store: Store,
  { run, category, author }: { run: Run; category: string | null; author: Author },
): Promise<EvalCase> {
  return keepCase(store, run, async (known) => {
    // The outcome that was expected went with the wrong category.
    const kept = known?.expected.category === category ? known.expected : { ...known?.expected, outcome: undefined };
    return { source: "correction", author, expected: { ...kept, category } };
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
    const read = await readWrittenCase(one, mailbox);
    const address = read.mail.replyTo?.address ?? "";
    rows.set(read.key, { ...read, id: newId(), flowId, mailboxId: null, address, source: "file", author });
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

export async function readWrittenCase({ name, expected, ...pasted }: WrittenCase, mailbox: Mailbox) {
  const mail = await readPasted(pasted, mailbox);
  const mails = { mail, earlier: [] };
  return { ...mails, key: keyOf(mails), name, expected, receivedAt: mail.date, conversationId: null, messageId: null };
}

type Mails = Pick<EvalCase, "mail" | "earlier">;

/** All that was unanswered, as one text. */
export function textOfCase({ mail, earlier }: Mails): string {
  return [...earlier.map(({ newText }) => newText), mail.text].join("\n\n");
}

/** The same for a case that was exported, edited and imported again. */
function keyOf(mails: Mails): string {
  return shortHash(oneLine(`${mails.mail.replyTo?.address} ${mails.mail.subject} | ${textOfCase(mails)}`));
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

type Judgement = Pick<EvalCase, "source" | "author" | "expected">;

function keepCase(store: Store, run: Run, judge: (known: EvalCase | undefined) => Promise<Judgement>) {
  return changeCases(store, async (): Promise<EvalCase> => {
    const fresh = await caseOfRun(store, run);
    const [known] = await store.db
      .select()
      .from(evalCases)
      .where(and(eq(evalCases.flowId, run.flowId), eq(evalCases.key, fresh.key)));
    const { source, author, expected } = await judge(known);
    const kept = { ...(known ?? fresh), source, author, expected };
    await store.db
      .insert(evalCases)
      .values(kept)
      .onConflictDoUpdate({ target: evalCases.id, set: { source, author, expected } });
    return kept;
  });
}

async function caseOfRun(store: Store, run: Run): Promise<Omit<EvalCase, keyof Judgement>> {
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
  return {
    id: newId(),
    flowId,
    mailboxId,
    conversationId,
    messageId,
    address: latest.address,
    key: keyOf({ mail: latest.mail, earlier }),
    name: clip(oneLine(latest.mail.subject || latest.mail.newText), 100),
    receivedAt: latest.receivedAt,
    earlier,
    mail: latest.mail,
  };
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
