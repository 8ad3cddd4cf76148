import { and, eq } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { memories } from "#features/agent/schema.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { branchesIn, proposals, topicMails } from "#features/proposals/schema.ts";
import { spread } from "#platform/base/lists.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { AuditionMail, Group } from "./schema.ts";

const ONE_OFFS = "one-offs";
const FOLLOW_UPS = "follow-ups";
const MOST_MAILS = 600;

type Candidate = Pick<AuditionMail, "messageId" | "replyId" | "openerId" | "groupId"> & {
  address: string;
  heldBack: boolean;
};

/** The mailbox's imported, answered mail in groups, and of each the part from which nothing was built. */
export async function sampleOf(store: Store, mailboxId: string) {
  const { messageId, replyId, proposalId, heldBack } = topicMails;
  const openers = await store.db
    .select({ messageId, replyId, proposalId, heldBack, address: messages.address, in: messages.conversationId })
    .from(topicMails)
    .innerJoin(messages, eq(messages.id, messageId))
    .where(and(eq(topicMails.mailboxId, mailboxId), eq(messages.history, true)))
    .orderBy(messages.receivedAt);
  const all: Candidate[] = [
    ...openers.map((one) => ({ ...one, openerId: null, groupId: one.proposalId ?? ONE_OFFS })),
    ...(await followUpsIn(
      store,
      openers.map((one) => one.in),
    )),
  ];
  const fair = await unseen(
    store,
    mailboxId,
    all.filter((one) => one.heldBack),
  );
  const topics = await store.db.select().from(proposals).where(eq(proposals.mailboxId, mailboxId));
  const names = new Map(topics.map(({ id, suggestion }) => [id, branchesIn(suggestion)[0]]));
  const groups = [...Map.groupBy(all, ({ groupId }) => groupId)]
    .map(([id, { length }]): Group => ({ id, name: names.get(id)?.name ?? null, mails: length }))
    .sort((a, b) => Number(a.name === null) - Number(b.name === null) || b.mails - a.mails);
  // The groups take turns, so that a few allowed calls are spread over them all.
  const mails = [...Map.groupBy(fair, ({ groupId }) => groupId).values()]
    .flatMap((own) =>
      spread(own, Math.ceil((own.length * MOST_MAILS) / fair.length)).map((one, turn) => ({ ...one, turn })),
    )
    .sort((a, b) => a.turn - b.turn)
    .map(({ messageId, replyId, openerId, groupId }, position) => ({
      messageId,
      replyId,
      openerId,
      groupId,
      position,
    }));
  return { groups, mails };
}

/** Mail that came after one answer and got another. Topics are built from first mails alone, so any of these will do. */
async function followUpsIn(store: Store, conversationIds: string[]): Promise<Candidate[]> {
  const { id, conversationId, direction, address, history, receivedAt } = messages;
  const rows = await store.db
    .select({ id, conversationId, direction, address })
    .from(messages)
    .where(and(among(conversationId, conversationIds), eq(history, true)))
    .orderBy(receivedAt, id);
  const found = [...Map.groupBy(rows, (row) => row.conversationId).values()].flatMap((thread) =>
    thread.flatMap(({ id, direction, address }, at) => {
      const [opener, before, after] = [thread[0], thread[at - 1], thread[at + 1]];
      const isAnswered = direction === "in" && before?.direction === "out" && after?.direction === "out";
      return opener && isAnswered ? { messageId: id, replyId: after.id, openerId: opener.id, address } : [];
    }),
  );
  return found.map((one, at) => ({ ...one, groupId: FOLLOW_UPS, heldBack: at % 5 === 0 }));
}

/** Not what the learned rung was taught after all, nor mail from somebody on whom the agent has since made notes. */
async function unseen(store: Store, mailboxId: string, held: Candidate[]): Promise<Candidate[]> {
  const ids = held.map(({ messageId }) => messageId);
  const replyIds = held.map(({ replyId }) => replyId);
  const taught = await store.db
    .select({ key: learnedExamples.messageId })
    .from(learnedExamples)
    .where(among(learnedExamples.messageId, ids));
  const noted = await store.db
    .select({ key: memories.address })
    .from(memories)
    .where(eq(memories.mailboxId, mailboxId));
  const seen = new Set([...taught, ...noted].map(({ key }) => key));
  const replies = await store.db.select({ id: messages.id }).from(messages).where(among(messages.id, replyIds));
  const stored = new Set(replies.map(({ id }) => id));
  return held.filter(
    ({ messageId, address, replyId }) => !seen.has(messageId) && !seen.has(address) && stored.has(replyId),
  );
}
