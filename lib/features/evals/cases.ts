import { and, desc, eq, lt, lte } from "drizzle-orm";
import { conversationById, runById } from "#core/conversations/rows.ts";
import { messages } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { Run } from "#core/runs/schema.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import { readPasted } from "#features/flows/pasted-mail.ts";
import { notFound } from "#platform/base/errors.ts";
import { shortHash } from "#platform/base/hash.ts";
import { firstIdAt, newId } from "#platform/base/id.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { among } from "#platform/db/query.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { MOST_CASES, tooManyCases, type WrittenCase } from "./read-cases.ts";
import { type EvalCase, type Expected, evalCases } from "./schema.ts";
import { whatHappened } from "./what-happened.ts";

const MOST_EARLIER = 20;

/** Keeps a handled mail as a case that expects what happened to it. What a case already expects stays as it is. */
export async function saveHandledMail(store: Store, run: Run, author: Author): Promise<EvalCase> {
  return keepCase(store, { ...run, messageId: await firstMailOf(store, run) }, async (known, mail) => {
    const happened = await whatHappened(store, run, mail);
    if (!known) return { source: "saved", author, expected: happened };
    const { effects, asksFor, category, also, route } = happened;
    const complete = known.expected.effects || known.expected.category !== category;
    const outcome = asksFor ? undefined : known.expected.outcome;
    return complete ? known : { ...known, expected: { also, route, ...known.expected, outcome, effects, asksFor } };
  });
}

const NO_OUTCOME = { route: undefined, outcome: undefined, effects: undefined, asksFor: undefined };

/** A run that an answer has resumed is about that answer, but a case runs from the start. */
async function firstMailOf(store: Store, { conversationId, messageId, state: { trace } }: Run): Promise<string> {
  if (!trace.some(({ outcome }) => outcome === "answered")) return messageId;
  const { id, direction } = messages;
  const before = and(lt(id, messageId), lt(id, firstIdAt((trace[0]?.at ?? 0) + 1)), eq(direction, "in"));
  const [first] = await store.db
    .select({ id })
    .from(messages)
    .where(and(eq(messages.conversationId, conversationId), before))
    .orderBy(desc(id))
    .limit(1);
  return first?.id ?? messageId;
}

interface Correction extends Pick<Expected, "also" | "route"> {
  /** The run that was corrected. */
  run: Run;
  category: string | null;
  author: Author;
}

/** What a person says that a mail asks for is the truth about it. By default it expects the route that it has taken since. */
export function saveCorrection(store: Store, { run, category, also, route, author }: Correction): Promise<EvalCase> {
  return keepCase(store, run, async (known) => {
    const before = known?.expected ?? {};
    const same = before.category === category && (!also || String(before.also ?? []) === String(also));
    // The outcome that was expected went with the wrong requests.
    const kept = same ? before : { ...before, ...NO_OUTCOME, also: undefined };
    const decided = route ?? (await routeSince(store, run)) ?? kept.route;
    return { source: "correction", author, expected: { ...kept, category, also: also ?? kept.also, route: decided } };
  });
}

async function routeSince(store: Store, corrected: Run) {
  const { runId } = await conversationById(store, corrected.conversationId);
  const decision = runId && runId !== corrected.id ? decisionOf((await runById(store, runId)).state) : undefined;
  return decision?.cause === "written-back" ? undefined : decision?.route;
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
    const countCases = () => store.db.$count(evalCases, eq(evalCases.flowId, flowId));
    const before = await countCases();
    for (const row of rows.values()) {
      await store.db
        .insert(evalCases)
        .values(row)
        .onConflictDoUpdate({
          target: [evalCases.flowId, evalCases.key],
          set: { name: row.name, expected: row.expected },
        });
    }
    const added = (await countCases()) - before;
    if (added > 0 && before + added > MOST_CASES) throw tooManyCases();
    return { added, updated: written.length - added };
  });
}

export async function readWrittenCase({ name, expected, ...pasted }: WrittenCase, mailbox: Mailbox) {
  const { mail } = await readPasted(pasted, mailbox);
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
    await store.db.delete(evalCases).where(among(evalCases.id, ids));
  });
}

function changeCases<Result>(store: Store, change: () => Promise<Result>): Promise<Result> {
  return store.transaction(() => store.publish("progress", "evals").then(change), "eval-cases");
}

type Judgement = Pick<EvalCase, "source" | "author" | "expected">;

function keepCase(
  store: Store,
  run: Run,
  judge: (known: EvalCase | undefined, mail: EvalCase["mail"]) => Promise<Judgement>,
) {
  return changeCases(store, async (): Promise<EvalCase> => {
    const fresh = await caseOfRun(store, run);
    const [known] = await store.db
      .select()
      .from(evalCases)
      .where(and(eq(evalCases.flowId, run.flowId), eq(evalCases.key, fresh.key)));
    const { source, author, expected } = await judge(known, fresh.mail);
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
  const answered = before.findIndex(
    (one) => (one.direction === "out" && one.address === latest.address) || one.history,
  );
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
