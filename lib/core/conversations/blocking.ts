import { and, eq, inArray, ne } from "drizzle-orm";
import { staleDrafts } from "#core/outbox/stale.ts";
import { endRun, isLive } from "#core/runs/moves.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEvent } from "./apply.ts";
import { runsById } from "./rows.ts";
import { type Conversation, conversations } from "./schema.ts";
import { ruleIn, type SenderRule, storeSenderRule } from "./sender-rules.ts";
import { ruleOutUndo } from "./undo.ts";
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
  const theirs = and(eq(conversations.address, address), ne(conversations.blocked, blocked));
  const reached = await store.db
    .selectDistinct({ mailboxId: conversations.mailboxId })
    .from(conversations)
    .where(and(theirs, mailboxIds ? among(conversations.mailboxId, mailboxIds) : undefined));
  for (const { mailboxId } of reached) {
    await store.transaction(async () => {
      const here = and(theirs, eq(conversations.mailboxId, mailboxId));
      if (blocked) await ruleOutUndo(store, store.db.select({ id: conversations.id }).from(conversations).where(here));
      const inView = blocked ? inArray(conversations.place, ["approval", "person", "waiting"]) : undefined;
      const open = await store.db.select().from(conversations).where(and(here, inView));
      if (blocked) await stopFlows(store, open);
      else await store.publish("stranded");
      await applyEvent(store, open, { type: blocked ? "blocked" : "unblocked" });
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
  for (const conversation of open) {
    const { id, runId } = conversation;
    const run = theirRuns.get(runId ?? "");
    if (run) await endRun(store, run);
    const withdrawn = !touched.has(id) && (await staleDrafts(store, id, STALE));
    if (withdrawn || (run && isLive(run) && run.halt.type !== "wait" && !touched.has(id)))
      await applyEvent(store, conversation, { type: "handed-over", reason: STOPPED });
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
