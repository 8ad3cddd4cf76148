import { eq } from "drizzle-orm";
import { mailboxById } from "#core/conversations/rows.ts";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { guardedFetch, webAddress } from "#platform/net/fetch.ts";
import { refusedWith } from "#platform/net/problems.ts";
import { requireSecretFor, signatureHeaders } from "#platform/net/secrets.ts";
import { claimDrafts } from "./claim.ts";
import { webhookJob } from "./jobs.ts";
import { type Outcome, recordOutcomes } from "./outcomes.ts";
import { type Draft, drafts } from "./schema.ts";

const LONGEST_ATTEMPT = 20 * SECOND;

/** Delivers at least once. Every attempt carries the same `webhook-id`, by which the receiver drops repeats. */
export async function deliverWebhook(store: Store, draftId: string): Promise<void> {
  const [draft] = await store.db.select().from(drafts).where(eq(drafts.id, draftId));
  if (!draft) return;
  // A draft that stays `sending` for longer than any attempt takes was claimed by one that crashed.
  const abandonedAt = (draft.sentAt ?? 0) + LONGEST_ATTEMPT;
  if (draft.status === "sending" && Date.now() < abandonedAt)
    return webhookJob.enqueue(store, { draftId }, abandonedAt);
  // The queue goes by the database's clock, which may be ahead of this machine's.
  if (draft.status === "approved" && Date.now() < (draft.sendAt ?? 0))
    return webhookJob.enqueue(store, { draftId }, (draft.sendAt ?? 0) + SECOND);
  const mayGo = draft.status === "sending" || (await claimDrafts(store, draft.mailboxId, [draft])).length > 0;
  if (mayGo) await recordOutcomes(store, draft.mailboxId, [{ draft, outcome: await post(store, draft) }]);
}

async function post(store: Store, draft: Draft): Promise<Outcome> {
  const { id, mailboxId, to, text: body } = draft;
  const { secret } = draft.notes;
  if (!isReal(await mailboxById(store, mailboxId))) return { status: "failed", problem: SAMPLE };
  try {
    await requireSecretFor(store, secret, [mailboxId]);
    const url = webAddress(to);
    const headers = {
      "content-type": "application/json",
      ...(await signatureHeaders(store, { id, url, body, secret })),
    };
    const response = await guardedFetch(store, url, { method: "POST", headers, body, secret });
    await response.body?.cancel().catch(() => {});
    if (!response.ok) throw refusedWith(url.host, response.status);
    return { status: "sent" };
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return { status: error.kind === "unavailable" ? "retry" : "failed", problem: notDone(draft, error.problem) };
  }
}

/** The cause, after a sentence that says what did not happen. */
function notDone({ to, status, problem: earlier }: Draft, cause: Problem): Problem {
  const receiver = URL.parse(to)?.host ?? to;
  const unclear = { code: "webhook-unclear", message: `Perhaps not done: ${receiver} did not confirm the webhook.` };
  // An earlier attempt may have got through, such as one that a crash cut short.
  const lead =
    mayHaveArrived(cause) || status === "sending" || earlier?.values?.lead === unclear.code
      ? unclear
      : { code: "webhook-not-delivered", message: `Not done: the webhook to ${receiver} was not delivered.` };
  const values = { ...cause.values, receiver, lead: lead.code };
  return { ...cause, message: `${lead.message} ${cause.message}`, remedy: cause.remedy, values };
}

const NEVER_CONNECTED = /^E(?:CONNREFUSED|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)$|CERT/;

function mayHaveArrived({ code, values }: Problem): boolean {
  if (code === "host-unreachable") return !NEVER_CONNECTED.test(String(values?.reason));
  return code === "host-slow" || (code === "host-failing" && Number(values?.status) >= 500);
}

const SAMPLE = {
  code: "sample-not-sent",
  message: "This is sample mail, so nothing was sent.",
  remedy: "Connect a mailbox to call real webhooks.",
};
