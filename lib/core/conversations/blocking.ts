import { and, eq, inArray, ne } from "drizzle-orm";
import { staleDrafts } from "#core/outbox/decide.ts";
import { endRun, isLive } from "#core/runs/moves.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { placeConversations } from "./places.ts";
import { runsById } from "./rows.ts";
import { type Conversation, conversations } from "./schema.ts";
import { ruleIn, type SenderRule, storeSenderRule } from "./sender-rules.ts";
import { workedOn } from "./untouched.ts";

/** Changes a sender's rule in these mailboxes (null: in all). A block puts their open mail aside, and lifting it brings that back. */
export async function changeRule(
  store: Store,
  address: string,
  change: Partial<SenderRule>,
  mailboxIds: string[] | null,
): Promise<SenderRule> {
  const stored = await storeSenderRule(store, address, change, mailboxIds);
  const { blocked } = change;
  if (blocked === undefined) return ruleIn(stored, mailboxIds);
  const affected = and(
    eq(conversations.address, address),
    ne(conversations.blocked, blocked),
    blocked ? inArray(conversations.place, ["approval", "person", "waiting"]) : undefined,
  );
  const reached = await store.db
    .selectDistinct({ mailboxId: conversations.mailboxId })
    .from(conversations)
    .where(and(affected, mailboxIds ? among(conversations.mailboxId, mailboxIds) : undefined));
  for (const { mailboxId } of reached) {
    await store.transaction(async () => {
      const open = await store.db
        .update(conversations)
        .set({ blocked })
        .where(and(affected, eq(conversations.mailboxId, mailboxId)))
        .returning();
      if (blocked) await stopFlows(store, open);
      else await store.publish("stranded");
      await placeConversations(
        store,
        mailboxId,
        open.map(({ id }) => id),
      );
    }, mailboxId);
  }
  return ruleIn(stored, mailboxIds);
}

/** What a person wrote or approved stays. */
async function stopFlows(store: Store, open: Conversation[]) {
  const touched = await workedOn(
    store,
    open.map(({ id }) => id),
  );
  const theirRuns = await runsById(
    store,
    open.flatMap(({ runId }) => runId ?? []),
  );
  for (const { id, runId } of open) {
    const run = theirRuns.get(runId ?? "");
    if (run) await endRun(store, run);
    const withdrawn = !touched.has(id) && (await staleDrafts(store, id, STALE));
    if (withdrawn || (run && isLive(run) && run.halt.type !== "wait" && !touched.has(id)))
      await store.db.update(conversations).set({ handOver: STOPPED }).where(eq(conversations.id, id));
  }
}

const STALE: Problem = {
  code: "stale-blocked",
  message: "The sender was blocked.",
  remedy: "To answer after all, unblock them in Settings, under Senders.",
};
const STOPPED: Problem = {
  code: "stopped-by-block",
  message: "Its flow was stopped when the sender was blocked.",
  remedy: "Run it again, or write the reply yourself.",
};
