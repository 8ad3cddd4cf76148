import { and, desc, eq, isNull } from "drizzle-orm";
import { oneLine } from "#platform/base/text.ts";
import type { Store } from "#platform/db/store.ts";
import { type Memory, memories } from "./schema.ts";

export const LONGEST_MEMORY = 500;
const MOST_OF_A_KIND = 30;

/** The mailbox's lessons and its notes on this correspondent, newest first. */
export async function acceptedMemories(store: Store, mailboxId: string, address: string): Promise<Memory[]> {
  const newest = (whose: ReturnType<typeof eq>) =>
    store.db
      .select()
      .from(memories)
      .where(and(whose, eq(memories.mailboxId, mailboxId), eq(memories.status, "accepted")))
      .orderBy(desc(memories.createdAt))
      .limit(MOST_OF_A_KIND);
  return [...(await newest(isNull(memories.address))), ...(await newest(eq(memories.address, address)))];
}

/** Harmless to repeat with the same id. Nothing reads a proposal but the person who decides on it. */
export async function proposeMemory(
  store: Store,
  memory: Pick<Memory, "id" | "mailboxId" | "kind" | "address" | "conversationId" | "text">,
): Promise<void> {
  await store.db
    .insert(memories)
    .values({ ...memory, text: plainLine(memory.text), status: "proposed", createdAt: Date.now() })
    .onConflictDoNothing();
  await store.publish("progress", "memories");
}

/** Without invisible characters, in which an instruction could hide from the person who accepts it. */
export function plainLine(text: string): string {
  return oneLine(text).replace(/\p{C}/gu, "");
}
