import { eq } from "drizzle-orm";
import { findDraft, findRun, mailboxById } from "#core/conversations/rows.ts";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { isSortroomError, type Problem, type SortroomError, unavailable } from "#platform/base/errors.ts";
import { isQuery } from "#platform/base/graphql.ts";
import { SECOND } from "#platform/base/time.ts";
import { files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { webAddress } from "#platform/net/fetch.ts";
import { answerNotJson, refusedWith } from "#platform/net/problems.ts";
import { requireSecretFor } from "#platform/net/secrets.ts";
import { claimDrafts } from "./claim.ts";
import { webhookJob } from "./jobs.ts";
import { type Outcome, recordOutcomes } from "./outcomes.ts";
import { failureIn, type Received, receive } from "./read-answer.ts";
import { type Draft, drafts } from "./schema.ts";
import { sendRequest } from "./send-request.ts";

const LONGEST_ATTEMPT = 20 * SECOND;

/**
 * A webhook that only tells of the mail is delivered at least once. One that is to go `once` is sent again only when the
 * server certainly did not act, and otherwise waits for a person.
 */
export async function deliverWebhook(store: Store, draftId: string): Promise<void> {
  const draft = await findDraft(store, draftId);
  if (!draft) return;
  // A draft that stays `sending` for longer than any attempt takes was claimed by one that crashed.
  const abandonedAt = (draft.sentAt ?? 0) + LONGEST_ATTEMPT;
  if (draft.status === "sending" && Date.now() < abandonedAt)
    return webhookJob.enqueue(store, { draftId }, abandonedAt);
  if (draft.status === "sending" && draft.notes.change?.once)
    return recordOutcomes(store, draft.mailboxId, [{ draft, outcome: failure(draft, INTERRUPTED, true) }]);
  // The queue goes by the database's clock, which may be ahead of this machine's.
  if (draft.status === "approved" && Date.now() < (draft.sendAt ?? 0))
    return webhookJob.enqueue(store, { draftId }, (draft.sendAt ?? 0) + SECOND);
  const mayGo = draft.status === "sending" || (await claimDrafts(store, draft.mailboxId, [draft])).length > 0;
  if (mayGo) await record(store, draft, await post(store, draft));
}

type Result = { outcome: Outcome; received?: Received };

async function post(store: Store, draft: Draft): Promise<Result> {
  const { id, mailboxId, to: url, text: body } = draft;
  const { secret, change } = draft.notes;
  if (!isReal(await mailboxById(store, mailboxId))) return { outcome: { status: "failed", problem: SAMPLE } };
  try {
    await requireSecretFor(store, secret, [mailboxId]);
    const response = await sendRequest(store, { id, url, method: change?.method ?? "POST", body, secret });
    const { host } = webAddress(url);
    if (!change) await response.body?.cancel().catch(() => {});
    const received = change && (await receive(response, host));
    return { received, outcome: outcomeOf(draft, response, host, received) };
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return { outcome: failure(draft, error, mayHaveArrived(error.problem)) };
  }
}

function outcomeOf(draft: Draft, { ok, status, headers }: Response, host: string, received?: Received): Outcome {
  if (!ok) {
    const turnedAway = status === 503 && headers.has("retry-after");
    // These two redirects are how a server points at the result of what it has done.
    const mayHaveActed = (status >= 500 && !turnedAway) || status === 302 || status === 303;
    return failure(draft, refusedWith(host, status, headers), mayHaveActed);
  }
  // GraphQL answers 200 whatever happened.
  if (received && received.answer === undefined && isQuery(draft.text))
    return failure(draft, answerNotJson(host), true);
  const failed = failureIn(received?.answer, host, headers);
  return failed ? failure(draft, failed.error, failed.mayHaveActed) : { status: "sent" };
}

function failure(draft: Draft, { kind, problem: cause }: SortroomError, mayHaveActed: boolean): Outcome {
  const problem = notDone(draft, cause, mayHaveActed);
  if (mayHaveActed && draft.notes.change?.once)
    return { status: "unknown", problem: { ...problem, remedy: INTERRUPTED.problem.remedy } };
  return { status: kind === "unavailable" ? "retry" : "failed", problem };
}

/** The answer and the outcome are stored together, so a crash leaves both or neither. */
function record(store: Store, draft: Draft, { outcome, received }: Result): Promise<void> {
  const { change } = draft.notes;
  return store.transaction(async () => {
    const kept = await store.db
      .update(drafts)
      .set({
        notes: { ...draft.notes, change: change && { ...change, answer: received?.answer } },
        attachments: [...draft.attachments, ...(received?.files ?? []).map(({ id }) => id)],
      })
      .where(eq(drafts.id, draft.id))
      .returning({ id: drafts.id });
    // Its correspondent was erased while it was under way.
    if (kept.length === 0) return;
    await store.insertAll(files, received?.files ?? []);
    const unheard = outcome.status === "sent" && (await isUnheard(store, draft));
    await recordOutcomes(store, draft.mailboxId, [
      { draft, outcome: unheard ? { ...outcome, problem: UNHEARD } : outcome },
    ]);
  }, draft.mailboxId);
}

/** The run that was to use the answer has ended, and no later one has come to the same request. */
async function isUnheard(store: Store, { id, conversationId, runId, notes }: Draft): Promise<boolean> {
  if (!runId || Object.keys(notes.change?.needs ?? {}).length === 0) return false;
  if ((await findRun(store, runId))?.status === "waiting") return false;
  const others = await store.db
    .select({ notes: drafts.notes })
    .from(drafts)
    .where(eq(drafts.conversationId, conversationId));
  return !others.some((other) => other.notes.change?.repeats === id);
}

/** The cause, after a sentence that says what did not happen. */
function notDone({ to, status, problem: earlier }: Draft, cause: Problem, mayHaveActed: boolean): Problem {
  const receiver = URL.parse(to)?.host ?? to;
  const unclear = { code: "webhook-unclear", message: `Perhaps not done: ${receiver} did not confirm the webhook.` };
  // An earlier attempt may have got through, such as one that a crash cut short.
  const lead =
    mayHaveActed || status === "sending" || earlier?.values?.lead === unclear.code
      ? unclear
      : { code: "webhook-not-delivered", message: `Not done: the webhook to ${receiver} was not delivered.` };
  const values = { ...cause.values, receiver, lead: lead.code };
  return { ...cause, message: `${lead.message} ${cause.message}`, remedy: cause.remedy, values };
}

const NEVER_CONNECTED = /^E(?:CONNREFUSED|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)$|CERT|CONNECT_TIMEOUT/;

function mayHaveArrived({ code, values }: Problem): boolean {
  return (code === "host-unreachable" || code === "host-slow") && !NEVER_CONNECTED.test(String(values?.reason));
}

const INTERRUPTED = unavailable(
  "request-interrupted",
  "Sortroom stopped while it was under way.",
  "Look in that system, then say here whether it was done.",
);

const UNHEARD: Problem = {
  code: "answer-unused",
  message: "The request was carried out, but its flow had ended, so the customer has not been told.",
  remedy: "Its answer is in the conversation. Write the reply yourself.",
};

const SAMPLE = {
  code: "sample-not-sent",
  message: "This is sample mail, so nothing was sent.",
  remedy: "Connect a mailbox to call real webhooks.",
};
