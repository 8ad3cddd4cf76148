import { setImmediate } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { mailsById, runsById } from "../../db/rows.ts";
import { senderRules } from "../../db/schema/conversations.ts";
import type { Placement } from "../../db/schema/insights.ts";
import type { Mailbox } from "../../db/schema/mailboxes.ts";
import type { Run } from "../../db/schema/runs.ts";
import type { Store } from "../../db/store.ts";
import { addUsage, NO_USAGE } from "../../flow/run-state.ts";
import type { Mail } from "../../mail/mail.ts";
import type { Usage } from "../../steps/step.ts";
import { mailsBefore } from "../replay.ts";
import type { Replayed } from "../replay-records.ts";
import { isOutsideReply, type Story, storiesOf } from "../reports/stories.ts";

const MOST_MAILS = 3000;
const BATCH = 100;
export const LONGEST_TEXT = 3000;

/** A conversation's first mail, and the reply that a model or a person wrote to it. */
export interface Exchange {
  messageId: string;
  replyId: string;
  address: string;
  mail: Mail;
  reply: string;
  history: boolean;
  byPerson: boolean;
  /** What writing the reply took. */
  usage: Usage;
  placement: Placement;
}

export interface Correspondence {
  exchanges: Exchange[];
  /** All that is known to have been settled in one way or another, and so tells whether a keyword is safe. */
  settled: Mail[];
  /** The time from the oldest mail to the newest, and whether older ones were left unread. */
  span: number;
  cut: boolean;
  /** How many of the mails a flow ran on. */
  handled: number;
}

/** Reads a mailbox's newest mail, a little at a time. Senders who are kept from models are left out. */
export async function correspondenceOf(store: Store, mailbox: Mailbox): Promise<Correspondence> {
  const rules = await store.db.select().from(senderRules).where(eq(senderRules.noModel, true));
  const hidden = new Set(rules.map(({ address }) => address));
  const found: Correspondence = { exchanges: [], settled: [], span: 0, cut: true, handled: 0 };
  let [newest, last]: (Replayed | undefined)[] = [];
  for (let read = 0; read < MOST_MAILS && found.cut; read += BATCH) {
    const batch = await mailsBefore(store, [mailbox.id], last ?? null, BATCH);
    [newest, last] = [newest ?? batch[0], batch.at(-1) ?? last];
    found.cut = batch.length === BATCH;
    await readBatch(
      store,
      mailbox,
      batch.filter(({ address }) => !hidden.has(address)),
      found,
    );
    await setImmediate();
  }
  return { ...found, span: (newest?.receivedAt ?? 0) - (last?.receivedAt ?? 0) };
}

async function readBatch(store: Store, mailbox: Mailbox, batch: Replayed[], found: Correspondence) {
  const all = await storiesOf(
    store,
    batch.map(({ conversationId }) => conversationId),
  );
  const stories = new Map(all.map((story) => [story.id, story]));
  const answered = batch.flatMap(({ id, conversationId, address, mail: whole }) => {
    const story = stories.get(conversationId);
    if (!story) return [];
    const mail = { ...whole, text: "", headers: [], newText: whole.newText.slice(0, LONGEST_TEXT) };
    const run = story.runs.findLast(({ messageId }) => messageId === id);
    const reply = mail.automated ? undefined : writtenReply(story, id);
    const opening = story.messages[0]?.id === id;
    if (run) found.handled++;
    // A mail that the agent's draft still waits on, or that nobody has answered, may well belong to the group.
    const undecided = !run || run.rung === "agent" || run.rung === "person" || run.status === "working";
    if (reply || !undecided || mail.automated || !opening) found.settled.push(mail);
    return reply ? { messageId: id, address, mail, runId: run?.id, ...reply } : [];
  });
  const replies = await mailsById(
    store,
    answered.map(({ replyId }) => replyId),
  );
  const runs = await runsById(
    store,
    answered.flatMap(({ runId }) => runId ?? []),
  );
  for (const { runId, ...exchange } of answered) {
    const reply = withoutSignature(replies.get(exchange.replyId)?.mail.newText ?? "", mailbox);
    if (reply && reply.length <= LONGEST_TEXT)
      found.exchanges.push({ ...exchange, reply, ...routeOf(runs.get(runId ?? "")) });
  }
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

/** Sending adds the mailbox's signature again. */
export function withoutSignature(text: string, { settings }: Mailbox): string {
  const body = (text.replaceAll("\r", "").split(/^-- ?$/m)[0] ?? "").trim();
  const signature = settings.signature.trim();
  return signature && body.endsWith(signature) ? body.slice(0, -signature.length).trim() : body;
}

function routeOf(run: Run | undefined): Pick<Exchange, "usage" | "placement"> {
  const trace = run?.state.trace ?? [];
  const writing = trace.filter(({ kind }) => kind === "agent" || kind === "write");
  const sorted = trace.findLast(({ kind, outcome }) => kind === "classify" && outcome);
  return {
    usage: writing.reduce((total, { usage }) => addUsage(total, usage), NO_USAGE),
    placement: sorted
      ? { sort: sorted.step, category: sorted.category }
      : { before: (writing[0] ?? trace.at(-1))?.step },
  };
}
