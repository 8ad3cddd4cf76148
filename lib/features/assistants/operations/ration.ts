import { lt, sql } from "drizzle-orm";
import type { Call } from "#core/operations/operation.ts";
import { overLimit } from "#platform/base/errors.ts";
import { DAY } from "#platform/base/time.ts";
import { type Model, withMiddleware } from "#platform/models/model.ts";
import { modelOf } from "#platform/models/models.ts";
import { assistantModelCalls } from "../schema.ts";

/** For all of one person's assistants together. One that is caught in a loop must not use up the budget for mail. */
const CALLS_A_DAY = 100;

/** The installation's model, counting each call before it is made. */
export async function rationedModel(call: Call): Promise<Model | undefined> {
  const model = await modelOf(call.store);
  return model && withMiddleware(model, { wrapGenerate: ({ doGenerate }) => take(call).then(doGenerate) });
}

async function take({ store, actor }: Call): Promise<void> {
  const { userId, day, calls } = assistantModelCalls;
  const today = Math.floor(Date.now() / DAY);
  const [used] = await store.transaction(async () => {
    await store.db.delete(assistantModelCalls).where(lt(day, today));
    return store.db
      .insert(assistantModelCalls)
      .values({ userId: actor.userId ?? "", day: today, calls: 1 })
      .onConflictDoUpdate({ target: [userId, day], set: { calls: sql`${calls} + 1` } })
      .returning();
  });
  if ((used?.calls ?? 0) <= CALLS_A_DAY) return;
  throw overLimit(
    "assistant-ration-spent",
    `This person's assistants have used their ${CALLS_A_DAY} model calls for today.`,
    "Replay the flow, which is free, or ask the person to try it in Sortroom.",
    { values: { retryAt: (today + 1) * DAY } },
  );
}
