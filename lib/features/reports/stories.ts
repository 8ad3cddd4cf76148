import { and, eq, sql } from "drizzle-orm";
import { conversations, messages } from "#core/conversations/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { runs } from "#core/runs/schema.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { modelCalls } from "#platform/models/schema.ts";

/** What happened in one conversation, oldest first. */
export type Story = Awaited<ReturnType<typeof storiesOf>>[number];

export async function storiesOf(store: Store, conversationIds: string[]) {
  const values = { ids: JSON.stringify(conversationIds) };
  const [ownMessages, ownRuns, ownDrafts, ownCalls, ownCorrections] = [
    byConversation(await messagesIn(store, values)),
    byConversation(await runsIn(store, values)),
    byConversation(await draftsIn(store, values)),
    byConversation(await callsIn(store, values)),
    byConversation(await correctionsIn(store, values)),
  ];
  const imported = await importedIn(store, values);
  const importedRobots = new Set(imported.flatMap(({ id, mail }) => (mail.automated || !mail.replyTo ? id : [])));
  return (await conversationsIn(store, values)).map((conversation) => ({
    ...conversation,
    messages: ownMessages(conversation.id).sort((a, b) => a.receivedAt - b.receivedAt),
    runs: ownRuns(conversation.id),
    drafts: ownDrafts(conversation.id),
    calls: ownCalls(conversation.id),
    corrections: ownCorrections(conversation.id),
    /** The ids of imported mails that nobody could answer. Only live mail marks its conversation as automated. */
    importedRobots,
  }));
}

/** A reply that somebody sent from another mail program. Our own sends name themselves in `copyIn`. */
export function isOutsideReply({ id, direction, copyIn, inReplyTo }: Story["messages"][number]): boolean {
  return direction === "out" && copyIn !== id && inReplyTo !== null;
}

function byConversation<Row extends { id: string; conversationId: string }>(rows: Row[]) {
  const groups = Map.groupBy(
    rows.sort((a, b) => (a.id < b.id ? -1 : 1)),
    (row) => row.conversationId,
  );
  return (id: string) => groups.get(id) ?? [];
}

const ids = sql.placeholder("ids");

const conversationsIn = prepared((db) =>
  db
    .select({
      ...columns(conversations, "id", "mailboxId", "kind", "place", "blocked"),
      ...columns(conversations, "openedAt", "owedSince", "firstDueAt", "firstReplyAt"),
    })
    .from(conversations)
    .where(among(conversations.id, ids)),
);
const messagesIn = prepared((db) =>
  db
    .select(columns(messages, "id", "conversationId", "direction", "copyIn", "inReplyTo", "history", "receivedAt"))
    .from(messages)
    .where(among(messages.conversationId, ids)),
);
const importedIn = prepared((db) =>
  db
    .select(columns(messages, "id", "mail"))
    .from(messages)
    .where(and(among(messages.conversationId, ids), sql`${messages.history}`, eq(messages.direction, "in"))),
);
const runsIn = prepared((db) =>
  db
    .select({
      ...columns(runs, "id", "conversationId", "messageId", "flowId", "flowVersionId", "status"),
      ...columns(runs, "category", "rung", "route", "halt", "state"),
    })
    .from(runs)
    .where(among(runs.conversationId, ids)),
);
const draftsIn = prepared((db) =>
  db
    .select({
      ...columns(drafts, "id", "conversationId", "answers", "runId", "kind", "status", "templateKey", "step", "sendAt"),
      ...columns(drafts, "automatic", "revision", "approvedRevision", "decidedBy", "sentAt", "bouncedAt", "createdAt"),
    })
    .from(drafts)
    .where(among(drafts.conversationId, ids)),
);
const callsIn = prepared((db) =>
  db
    .select({
      ...columns(modelCalls, "id", "purpose", "status", "cost"),
      ...columns(runs, "conversationId", "messageId"),
      runStatus: runs.status,
    })
    .from(runs)
    .innerJoin(modelCalls, eq(modelCalls.runId, runs.id))
    .where(among(runs.conversationId, ids)),
);
const correctionsIn = prepared((db) =>
  db
    .select(columns(learnedExamples, "id", "conversationId", "messageId", "step", "category"))
    .from(learnedExamples)
    .where(and(among(learnedExamples.conversationId, ids), eq(learnedExamples.teacher, "person"))),
);
