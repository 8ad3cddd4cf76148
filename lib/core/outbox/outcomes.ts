import { and, eq, inArray, sql } from "drizzle-orm";
import { applyEvents, type Target } from "#core/conversations/apply.ts";
import type { ConversationEvent } from "#core/conversations/events.ts";
import { findDraft } from "#core/conversations/rows.ts";
import { messages, unindexedMessages } from "#core/conversations/schema.ts";
import { afterReplies } from "#core/runs/requests.ts";
import { mailboxTasks, runs } from "#core/runs/schema.ts";
import type { Problem } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { backOff, MINUTE, SECOND } from "#platform/base/time.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { draftSettled } from "./jobs.ts";
import type { Letter } from "./letter.ts";
import { isSpentQuota } from "./quota.ts";
import { type Draft, drafts } from "./schema.ts";
import { wakeSenders } from "./wake.ts";

/** `retry` only when the server certainly did not take it. A `sent` mail's problem names refused recipients. */
export type Outcome =
  | { status: "sent"; problem?: Problem; serverMessageId?: string }
  | { status: "retry" | "failed" | "unknown"; problem: Problem };

type Copied = Pick<Letter, "from" | "mail"> & { source: Buffer | null };

export interface Attempt {
  draft: Draft;
  outcome: Outcome;
  /** What was sent, to be shown in the thread and filed in Sent. */
  letter?: Copied;
}

/** With the back-off below, an hour and a quarter. */
const MOST_ATTEMPTS = 16;

export function recordOutcomes(store: Store, mailboxId: string, attempts: Attempt[]): Promise<void> {
  return store.transaction(async () => {
    const sent = attempts.filter(({ outcome }) => outcome.status === "sent");
    const leftAt = sent.length > 0 ? await recordSent(store, mailboxId, sent) : undefined;
    for (const { draft, outcome } of attempts)
      if (outcome.status !== "sent") await recordFailure(store, draft, outcome);
    const stillOpen = await afterReplies(
      store,
      sent.map(({ draft }) => draft),
    );
    await applyEvents(store, [...attempts.flatMap((one) => eventsOf(one, leftAt?.get(one.draft.id))), ...stillOpen]);
  }, mailboxId);
}

function eventsOf(
  { draft, outcome: { status, problem } }: Attempt,
  sentAt = draft.sentAt,
): [Target, ConversationEvent][] {
  if (status !== "sent") return [[draft, { type: "draft-changed" }]];
  const answered = delivered({ ...draft, sentAt });
  return problem ? [answered, [draft, { type: "problem-found", problem }]] : [answered];
}

export function delivered(draft: Draft): [Target, ConversationEvent] {
  const { kind, answers: messageId, sentAt, automatic } = draft;
  if (kind !== "reply") return [draft, { type: "draft-changed" }];
  return [draft, { type: "answered", messageId, at: sentAt ?? Date.now(), automatic }];
}

const ids = sql.placeholder("ids");
const markSent = prepared((db) =>
  db
    .update(drafts)
    .set({ status: "sent", problem: null })
    .where(among(drafts.id, ids))
    .returning({ id: drafts.id, sentAt: drafts.sentAt }),
);
const waitingRuns = prepared((db) =>
  db
    .select({ id: runs.id })
    .from(runs)
    .where(and(among(runs.id, ids), eq(runs.status, "waiting"))),
);

/** Returns when each left. The drafts were read before they were claimed, and do not know. */
async function recordSent(store: Store, mailboxId: string, sent: Attempt[]) {
  const sentDrafts = sent.map(({ draft }) => draft);
  const marked = await markSent(store, { ids: JSON.stringify(sentDrafts.map(({ id }) => id)) });
  // The mailbox was removed while they were leaving.
  if (marked.length === 0) return undefined;
  for (const { draft, outcome } of sent)
    if (outcome.problem) await store.db.update(drafts).set({ problem: outcome.problem }).where(eq(drafts.id, draft.id));

  const copies = sent.flatMap(({ draft, letter, outcome }) => (letter ? [copyOf(draft, letter, outcome)] : []));
  await store.insertAll(messages, copies);
  // Search finds a conversation by its received mail, and one that we began may never get any.
  const begun = new Set(sentDrafts.flatMap(({ answers, conversationId }) => (answers ? [] : conversationId)));
  await store.insertAll(
    unindexedMessages,
    copies.filter(({ conversationId }) => begun.has(conversationId)),
  );
  await store.insertAll(
    mailboxTasks,
    copies.map(({ id }) => ({ id, mailboxId, messageId: id, action: { type: "file-sent" as const } })),
  );
  if (copies.length > 0) await store.publish("mailbox-tasks", mailboxId);

  const waiting = new Set(
    (await waitingRuns(store, { ids: JSON.stringify(sentDrafts.map(({ runId }) => runId)) })).map(({ id }) => id),
  );
  const followed = sentDrafts.filter(({ decidedBy, runId }) => decidedBy || waiting.has(runId ?? ""));
  await draftSettled.enqueueAll(
    store,
    followed.map(({ id }) => ({ payload: { draftId: id } })),
  );
  return new Map(marked.map(({ id, sentAt }) => [id, sentAt]));
}

function copyOf(draft: Draft, { mail, source, from }: Copied, outcome: Outcome): typeof messages.$inferInsert {
  const id = newId();
  return {
    id,
    mailboxId: draft.mailboxId,
    conversationId: draft.conversationId,
    direction: "out",
    fingerprint: mail.fingerprint,
    // A draft that a person sent again, not knowing that it had gone, has two copies.
    copyIn: id,
    messageId: (outcome.status === "sent" && outcome.serverMessageId) || mail.messageId,
    // What went to somebody else is no part of what the correspondent may be told.
    address: draft.kind === "reply" && draft.cc.includes(draft.address) ? draft.address : draft.to,
    from,
    subject: mail.subject,
    history: false,
    receivedAt: mail.date,
    mail,
    source,
  };
}

async function recordFailure(store: Store, draft: Draft, { status, problem }: Exclude<Outcome, { status: "sent" }>) {
  // A spent quota is the mailbox's trouble, and may last a day.
  const attempts = draft.attempts + (isSpentQuota(problem) ? 0 : 1);
  const again = status === "retry" && attempts < MOST_ATTEMPTS;
  const current = await findDraft(store, draft.id);
  // A draft that is under way has a problem only if it was withdrawn meanwhile. That takes effect now.
  const overtaken = status !== "unknown" && current?.status === "sending" ? current.problem : undefined;
  const changes: Partial<Draft> =
    status === "unknown"
      ? { status }
      : {
          status: overtaken ? "stale" : again ? "approved" : "failed",
          sentAt: null,
          sendAt: Math.max(
            Date.now() + backOff(draft.attempts, 2 * SECOND, 10 * MINUTE),
            Number(problem.values?.retryAt ?? 0),
          ),
        };
  const changed = await store.db
    .update(drafts)
    .set({ ...changes, attempts, problem: overtaken ?? problem })
    .where(
      and(
        eq(drafts.id, draft.id),
        eq(drafts.revision, draft.revision),
        inArray(drafts.status, ["approved", "sending"]),
      ),
    )
    .returning();
  await wakeSenders(
    store,
    changed.filter((row) => row.status === "approved"),
  );
}
