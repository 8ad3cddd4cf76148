import { and, eq, inArray, isNotNull, ne, or, sql } from "drizzle-orm";
import type { Problem } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { drafts } from "./schema.ts";

/**
 * Withdraws what has not left yet, and says whether there was any. An unknown send stays. One that is under way only
 * gets the reason, which keeps it from being tried again. A person's own forward stays, as it answers nothing here.
 */
export async function staleDrafts(
  store: Store,
  conversationId: string,
  problem: Problem,
  options: { repliesOnly?: boolean } = {},
): Promise<boolean> {
  const withdrawn = await store.db
    .update(drafts)
    .set({ status: sql`case when ${drafts.status} = 'sending' then 'sending' else 'stale' end`, problem })
    .where(
      and(
        eq(drafts.conversationId, conversationId),
        inArray(drafts.status, ["pending", "approved", "sending", "failed"]),
        options.repliesOnly ? eq(drafts.kind, "reply") : or(ne(drafts.kind, "forward"), isNotNull(drafts.step)),
      ),
    )
    .returning({ id: drafts.id });
  return withdrawn.length > 0;
}
