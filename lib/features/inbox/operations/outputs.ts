import { z } from "zod";
import { DRAFT_STATUSES } from "#core/outbox/schema.ts";

export const messageOutput = z.looseObject({
  id: z.string(),
  conversationId: z.string(),
  subject: z.string(),
  from: z.string().describe("The sender's address"),
  receivedAt: z.number().describe("Milliseconds since 1970"),
});

export const draftOutput = z.looseObject({
  id: z.string(),
  conversationId: z.string(),
  revision: z.int().describe("Name it when you approve"),
  status: z.enum(DRAFT_STATUSES).describe("Only `sent` means that the server accepted it"),
  to: z.string().describe("An address, or a webhook's URL"),
  cc: z.array(z.string()),
  bcc: z.array(z.string()),
  subject: z.string(),
  text: z.string(),
});
