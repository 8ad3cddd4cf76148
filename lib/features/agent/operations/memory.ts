import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { positionOf } from "#core/operations/concise.ts";
import {
  byId,
  type Call,
  defineOperation,
  type Page,
  pageAt,
  paging,
  requireVisible,
  visibleMailbox,
  visibleTo,
} from "#core/operations/operation.ts";
import { newId } from "#platform/base/id.ts";
import { LONGEST_MEMORY, plainLine } from "../memory.ts";
import { type Memory, memories } from "../schema.ts";

const text = z.string().transform(plainLine).pipe(z.string().min(1).max(LONGEST_MEMORY));
const address = z.string().trim().toLowerCase().max(320);

export const listMemories = defineOperation({
  summary: "Lists notes on correspondents and general lessons, proposed or accepted, newest first.",
  scope: "read",
  route: "GET /memories",
  input: z.object({
    status: z.enum(["proposed", "accepted"]).optional(),
    kind: z.enum(["note", "lesson"]).optional(),
    address: address.optional(),
    ...paging,
  }),
  async run({ status, kind, address, limit, cursor }, { store, actor }): Promise<Page<Memory>> {
    const where = and(
      visibleTo(actor, memories.mailboxId),
      status && eq(memories.status, status),
      kind && eq(memories.kind, kind),
      address === undefined ? undefined : eq(memories.address, address),
    );
    const offset = positionOf(cursor);
    const order = [desc(memories.createdAt), memories.id];
    const items = await store.db
      .select()
      .from(memories)
      .where(where)
      .orderBy(...order)
      .limit(limit)
      .offset(offset);
    return pageAt(items, offset, limit, await store.db.$count(memories, where));
  },
});

export const addMemory = defineOperation({
  title: "Memory added",
  summary: "Adds a note on a correspondent or, with no address, a lesson. The agent uses it at once.",
  scope: "approve",
  input: z.object({ mailboxId: z.string(), address: address.min(3).optional(), text }),
  audit: ({ mailboxId }) => ({ mailboxId }),
  async run({ mailboxId, address = null, text }, call) {
    const { store, author } = call;
    await visibleMailbox(call, mailboxId);
    const memory: Memory = {
      id: newId(),
      mailboxId,
      kind: address ? "note" : "lesson",
      address,
      conversationId: null,
      status: "accepted",
      text,
      acceptedBy: author,
      createdAt: Date.now(),
    };
    await store.insertAll(memories, [memory]);
    await store.publish("progress", "memories");
    return memory;
  },
});

export const acceptMemory = defineOperation({
  title: "Memory accepted",
  summary: "Accepts a proposed memory, or rewords any. From then on the agent uses it.",
  scope: "approve",
  input: z.object({ id: z.string(), text: text.optional() }),
  audit: ({ id }) => ({ id }),
  async run({ id, text }, call) {
    const memory = await visibleMemory(call, id);
    const changes = { status: "accepted" as const, text: text ?? memory.text, acceptedBy: call.author };
    await call.store.db.update(memories).set(changes).where(eq(memories.id, id));
    await call.store.publish("progress", "memories");
    return { ...memory, ...changes };
  },
});

export const deleteMemory = defineOperation({
  title: "Memory deleted",
  summary: "Deletes a memory, or turns a proposal down.",
  scope: "approve",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, call) {
    await visibleMemory(call, id);
    await call.store.db.delete(memories).where(eq(memories.id, id));
    await call.store.publish("progress", "memories");
    return { id };
  },
});

async function visibleMemory({ store, actor }: Call, id: string): Promise<Memory> {
  const [memory] = await store.db.select().from(memories).where(eq(memories.id, id));
  return requireVisible(actor, memory, "memory");
}
