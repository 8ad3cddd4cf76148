import { z } from "zod";
import { DRAFT_STATUSES } from "#core/outbox/schema.ts";
import type { OperationName } from "#server/operations/perform.ts";

const message = z.looseObject({
  id: z.string(),
  conversationId: z.string(),
  subject: z.string(),
  from: z.string().describe("The sender's address"),
  receivedAt: z.number().describe("Milliseconds since 1970"),
});

const draft = z.looseObject({
  id: z.string(),
  conversationId: z.string(),
  revision: z.int().describe("Name it when you approve"),
  status: z.enum(DRAFT_STATUSES).describe("Only `sent` means that the server accepted it"),
  to: z.string().describe("An address, or a webhook's URL"),
  subject: z.string(),
  text: z.string(),
});

function pageOf(item: z.ZodType) {
  return z.object({
    items: z.array(item),
    total: z.int(),
    next: z.string().nullable().describe("Pass it back as `cursor`; null on the last page"),
  });
}

/** The fields that scripts can rely on, for the OpenAPI description. An answer may have more. */
export const ANSWERS = new Map<string, z.ZodType>([
  ["listMessages", pageOf(message)],
  ["listDrafts", pageOf(draft)],
  ["approveDraft", draft],
] satisfies [OperationName, z.ZodType][]);

export const HEALTH = z.object({ ok: z.boolean() });
