import { eq } from "drizzle-orm";
import type { Call } from "#core/operations/operation.ts";
import { hashOf } from "#features/accounts/secrets.ts";
import { assistantSaves } from "../schema.ts";

type Saved = Partial<Pick<typeof assistantSaves.$inferSelect, "draftId" | "flowId" | "conflicts">>;

/** Clients repeat a call whose answer was lost. The repeat saves nothing, and names what the first one saved. */
export function saveOnce({ store, actor }: Call, request: unknown, lock: string, save: () => Promise<Saved>) {
  const key = hashOf(JSON.stringify([actor.id, request]));
  return store.transaction(async (): Promise<Saved> => {
    const [earlier] = await store.db.select().from(assistantSaves).where(eq(assistantSaves.key, key));
    if (earlier) return earlier;
    const saved = await save();
    await store.db.insert(assistantSaves).values({ key, authorId: actor.id, ...saved });
    return saved;
  }, lock);
}
