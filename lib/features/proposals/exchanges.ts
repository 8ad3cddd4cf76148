import { setImmediate } from "node:timers/promises";
import { and, eq, ne } from "drizzle-orm";
import { mailsBefore, type ReceivedMail } from "#core/conversations/received-mail.ts";
import { conversationsById, mailsById, runsById } from "#core/conversations/rows.ts";
import { senderRules } from "#core/conversations/schema.ts";
import { isKeptFromModels, ruleIn } from "#core/conversations/sender-rules.ts";
import { IS_REAL } from "#core/mailboxes/real-mailboxes.ts";
import { type Mailbox, mailboxes } from "#core/mailboxes/schema.ts";
import type { Run } from "#core/runs/schema.ts";
import { decisionOf } from "#engine/flow/decision.ts";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { sorts, writesByModel } from "#engine/steps/kinds.ts";
import { isOutsideReply, type Story, storiesOf } from "#features/reports/stories.ts";
import { type Exchange as Answered, asAnswer, asQuestion } from "#features/topics/exchange.ts";
import { chunksOf } from "#platform/base/lists.ts";
import type { Store } from "#platform/db/store.ts";
import type { Usage } from "#platform/models/receipt.ts";
import { searchable } from "./keywords.ts";
import type { Placement } from "./schema.ts";

const MOST_MAILS = 3000;
/** The other mailboxes of a flow are read in this many groups, or hundreds would each read the mail of all. */
const MOST_GROUPS = 8;
const BATCH = 100;

/** A conversation's first mail, and the reply that a model or a person wrote to it. */
export interface Exchange extends Answered {
  messageId: string;
  replyId: string;
  address: string;
  history: boolean;
  byPerson: boolean;
  /** What writing the reply took. */
  usage: Usage;
  placement: Placement;
}

export interface Correspondence {
  exchanges: Exchange[];
  /** By message, the words of every mail that a new keyword would be tried on, whatever became of it. */
  texts: Map<string, string>;
  /** The time from the oldest mail to the newest, and whether older ones were left unread. */
  span: number;
  cut: boolean;
  /** How many of the mails a flow ran on. */
  handled: number;
}

/** Reads a mailbox's newest mail. No exchange is with a sender who is kept from models. */
export async function correspondenceOf(store: Store, mailbox: Mailbox): Promise<Correspondence> {
  const rules = await store.db.select().from(senderRules);
  const hidden = new Set(rules.filter((rule) => ruleIn(rule, [mailbox.id]).noModel).map(({ address }) => address));
  const found: Correspondence = { exchanges: [], texts: new Map(), span: 0, cut: false, handled: 0 };
  const times: number[] = [];
  for await (const batch of newestMail(store, [mailbox.id])) {
    for (const { id, mail } of batch) found.texts.set(id, searchable(mail));
    times.push(...batch.map(({ receivedAt }) => receivedAt));
    const shown = batch.filter(({ address }) => !hidden.has(address));
    await readBatch(store, mailbox, shown, found);
  }
  // Without exchanges there is no keyword to try.
  const others = found.exchanges.length > 0 ? await sharingItsFlow(store, mailbox) : [];
  for (const group of chunksOf(others, Math.ceil(others.length / MOST_GROUPS) || 1))
    for await (const batch of newestMail(store, group))
      for (const { id, mail } of batch) found.texts.set(id, searchable(mail));
  return { ...found, span: (times[0] ?? 0) - (times.at(-1) ?? 0), cut: times.length === MOST_MAILS };
}

async function sharingItsFlow(store: Store, { id, flowId }: Mailbox): Promise<string[]> {
  const others = and(eq(mailboxes.flowId, flowId ?? ""), ne(mailboxes.id, id), IS_REAL);
  return (await store.db.select({ id: mailboxes.id }).from(mailboxes).where(others)).map((other) => other.id);
}

/** A little at a time, so that live mail does not wait. */
async function* newestMail(store: Store, mailboxIds: string[]) {
  let last: ReceivedMail | undefined;
  for (let read = 0; read < MOST_MAILS; read += BATCH) {
    const batch = await mailsBefore(store, mailboxIds, last ?? null, BATCH);
    yield batch;
    if (batch.length < BATCH) return;
    last = batch.at(-1);
    await setImmediate();
  }
}

async function readBatch(store: Store, mailbox: Mailbox, batch: ReceivedMail[], found: Correspondence) {
  const all = await storiesOf(
    store,
    batch.map(({ conversationId }) => conversationId),
  );
  const stories = new Map(all.map((story) => [story.id, story]));
  const answered = batch.flatMap(({ id, conversationId, address, mail: whole }) => {
    const story = stories.get(conversationId);
    if (!story) return [];
    const mail = asQuestion(whole);
    const run = story.runs.findLast(({ messageId }) => messageId === id);
    const reply = mail.automated ? undefined : writtenReply(story, id);
    if (run) found.handled++;
    return reply ? { messageId: id, conversationId, address, mail, runId: run?.id, ...reply } : [];
  });
  const replies = await mailsById(
    store,
    answered.map(({ replyId }) => replyId),
  );
  const runs = await runsById(
    store,
    answered.flatMap(({ runId }) => runId ?? []),
  );
  const conversations = await conversationsById(
    store,
    answered.map(({ conversationId }) => conversationId),
  );
  for (const { runId, conversationId, ...exchange } of answered) {
    const conversation = conversations.get(conversationId);
    if (conversation?.linkedTo && (await isKeptFromModels(store, conversation))) continue;
    const sent = replies.get(exchange.replyId)?.mail;
    // A forward's note, or a reply with a changed To, was not written for whoever asked.
    const answer = sent && !sent.unasked && asAnswer(sent, mailbox.settings.signature);
    const run = runs.get(runId ?? "");
    if (answer && isOneTopic(run)) found.exchanges.push({ ...exchange, ...answer, ...routeOf(run) });
  }
}

/** A reply to several requests, to anger, or to what a branch left over is no answer to the next mail on its topic. */
function isOneTopic(run: Run | undefined): boolean {
  const decision = run && decisionOf(run.state);
  if (!decision) return true;
  const { requests, upset, route } = decision;
  const branchTried = requests.some(
    ({ gap, by }) => gap === "lacks-data" || (by === "workflow" && route !== "workflow"),
  );
  return requests.length === 1 && !upset && !branchTried;
}

/** Only an opening mail that was answered next, and not from a template. */
function writtenReply({ messages: [first, second], drafts }: Story, messageId: string) {
  if (first?.id !== messageId || second?.direction !== "out") return undefined;
  const found = { replyId: second.id, history: second.history };
  if (isOutsideReply(second)) return { ...found, byPerson: true };
  const draft = drafts.find(({ status }) => status === "sent");
  const written = draft?.kind === "reply" && !draft.templateKey && !draft.bouncedAt && draft.decidedBy;
  return written ? { ...found, byPerson: draft.runId === null } : undefined;
}

function routeOf(run: Run | undefined): Pick<Exchange, "usage" | "placement"> {
  const trace = run?.state.trace ?? [];
  const writing = trace.filter(writesByModel);
  const sorted = trace.findLast((entry) => sorts(entry) && entry.outcome);
  return {
    usage: writing.reduce((total, { usage }) => addUsage(total, usage), NO_USAGE),
    placement: sorted
      ? { sort: sorted.step, category: sorted.category }
      : { before: (writing[0] ?? trace.at(-1))?.step },
  };
}
