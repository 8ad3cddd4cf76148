import { and, eq } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { flows } from "#core/runs/schema.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { teachFromHistory } from "#features/learning/history.ts";
import { chunksOf, spread } from "#platform/base/lists.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { branchesIn, proposals, topicMails } from "./schema.ts";

const MOST_PER_CATEGORY = 300;
const BATCH = 100;

/** Teaches the learned rung of a flow the mails of its accepted topics, except those held back. */
export async function teachTopics(store: Store, flowId: string): Promise<void> {
  const accepted = await store.db
    .select({ id: proposals.id, mailboxId: proposals.mailboxId, suggestion: proposals.suggestion })
    .from(proposals)
    .innerJoin(flows, eq(flows.id, proposals.targetFlowId))
    .where(and(eq(flows.id, flowId), eq(proposals.status, "accepted")));
  const topics = accepted.flatMap(({ suggestion, ...one }) =>
    branchesIn(suggestion).flatMap(({ added }) => (added ? { ...one, ...added } : [])),
  );
  if (topics.length === 0) return;
  const { steps } = checkFlow((await currentDraft(store, flowId)).definition);
  const ofMailboxes = among(
    topicMails.mailboxId,
    topics.map(({ mailboxId }) => mailboxId),
  );
  const filed = await store.db
    .select()
    .from(topicMails)
    .where(and(ofMailboxes, eq(topicMails.heldBack, false)))
    .orderBy(topicMails.messageId);

  for (const [step, own] of Map.groupBy(topics, ({ sort }) => sort)) {
    const { kind, settings = {} } = steps.get(step) ?? {};
    const categories = Object.entries(kind?.categories?.(settings) ?? {}).map(([name, { description }]) => ({
      name,
      description,
    }));
    const categoryOf = new Map(own.map(({ id, category }) => [id, category]));
    // Other mail is "none of these" only where no category of the owner's own could claim it.
    const isClosed = categories.every(({ name }) => own.some(({ category }) => category === name));
    const groups = Map.groupBy(filed, ({ proposalId }) => categoryOf.get(proposalId ?? "") ?? null);
    const taught = new Map(
      [...groups]
        .filter(([category]) => (category === null ? isClosed : categories.some(({ name }) => name === category)))
        .flatMap(([category, all]) =>
          (category === null ? spread(all, MOST_PER_CATEGORY) : all).map(
            ({ messageId }) => [messageId, category] as const,
          ),
        ),
    );
    if (categories.length === 0) continue;
    const lessons = (await mailsOf(store, [...taught.keys()])).map((one) => ({
      ...one,
      category: taught.get(one.messageId) ?? null,
    }));
    await teachFromHistory(store, { flowId, step, categories }, lessons);
  }
}

/** Oldest first. */
async function mailsOf(store: Store, ids: string[]) {
  const { id: messageId, mailboxId, conversationId, address, mail, receivedAt } = messages;
  const rows = await mapInSlices(chunksOf(ids, BATCH), (batch) =>
    store.db
      .select({ messageId, mailboxId, conversationId, address, mail, receivedAt })
      .from(messages)
      .where(among(messageId, batch)),
  );
  return rows.flat().sort((a, b) => a.receivedAt - b.receivedAt);
}
