import { setImmediate } from "node:timers/promises";
import { and, eq, inArray, isNotNull, isNull, ne, or } from "drizzle-orm";
import { conversations } from "#core/conversations/schema.ts";
import { workedOn } from "#core/conversations/untouched.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts, IS_WAITING } from "#core/outbox/schema.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { Rerun } from "./rerun.ts";
import { flows, runs } from "./schema.ts";

/** The pages count a whole queue with this, and other pages get a turn in between. */
const AT_ONCE = 2000;

interface Options {
  /** Counts the published version as older too, as it will be after the next publishing. */
  published?: boolean;
}

/** How much in a flow's mailboxes is still under way on another version than the published one, and can be run again. */
export async function onOlderVersions(
  store: Store,
  flowId: string,
  mailboxIds: string[] | null,
  options: Options = {},
): Promise<{ runs: number; drafts: number }> {
  const found = await leftBehind(store, flowId, mailboxIds, options);
  return { runs: found.length, drafts: found.filter(({ drafted }) => drafted).length };
}

export async function leftBehind(
  store: Store,
  flowId: string,
  mailboxIds: string[] | null,
  { published }: Options = {},
): Promise<(Rerun & { drafted: boolean })[]> {
  const rows = await store.db
    .select({
      id: conversations.id,
      mailboxId: conversations.mailboxId,
      runId: runs.id,
      status: runs.status,
      halt: runs.halt,
      draftId: drafts.id,
    })
    .from(conversations)
    .innerJoin(mailboxes, and(eq(mailboxes.id, conversations.mailboxId), eq(mailboxes.flowId, flowId)))
    .innerJoin(flows, eq(flows.id, mailboxes.flowId))
    .innerJoin(runs, eq(runs.id, conversations.runId))
    .leftJoin(drafts, and(eq(drafts.conversationId, conversations.id), eq(drafts.runId, runs.id), IS_WAITING))
    .where(
      and(
        inArray(conversations.place, ["approval", "waiting"]),
        or(isNull(conversations.handOver), isNotNull(drafts.id)),
        published ? undefined : ne(runs.flowVersionId, flows.publishedVersionId),
        mailboxIds ? among(conversations.mailboxId, mailboxIds) : undefined,
      ),
    )
    .orderBy(conversations.waitingSince, conversations.id);
  const touched = new Set<string>();
  for (let from = 0; from < rows.length; from += AT_ONCE) {
    if (rows.length > AT_ONCE) await setImmediate();
    const ids = rows.slice(from, from + AT_ONCE).map(({ id }) => id);
    for (const id of await workedOn(store, ids)) touched.add(id);
  }
  return rows.flatMap(({ id, mailboxId, runId, status, halt, draftId }) => {
    const underWay = status === "working" || status === "asking" || (status === "waiting" && halt.type === "wait");
    return !touched.has(id) && (draftId || underWay) ? { id, mailboxId, runId, drafted: draftId !== null } : [];
  });
}
