import { z } from "zod";
import { runById } from "#core/conversations/rows.ts";
import { defineOperation, requireVisible } from "#core/operations/operation.ts";
import * as picking from "#core/runs/pick-row.ts";
import { customerRows } from "#features/shops/customer-rows.ts";
import { shopsServing } from "#features/shops/shops.ts";
import { shownConversation, visibleConversation } from "./views.ts";

const MOST_ROWS = 50;

export const listCustomerRows = defineOperation({
  summary:
    "The rows of a conversation's address in the shops and pinned tables of its mailbox. A shop's answer, or its `problem`, is reused for a minute.",
  scope: "read",
  route: "GET /conversations/:id/rows",
  input: z.object({ id: z.string(), source: z.enum(["shop", "table"]).optional() }),
  async run({ id, source }, call) {
    const { mailboxId, address } = await visibleConversation(id, call);
    const found = address ? await customerRows(call.store, mailboxId, address, source) : [];
    return {
      hasShop: (await shopsServing(call.store, [mailboxId])).length > 0,
      sources: found.map((one) => ({ ...one, total: one.rows.length, rows: one.rows.slice(0, MOST_ROWS) })),
    };
  },
});

export const pickRow = defineOperation({
  title: "Row picked",
  summary: "Lets a run go on with one of the several rows that its look-up found. Its unsent drafts become stale.",
  scope: "approve",
  route: "POST /runs/:id/pick",
  input: z.object({
    id: z.string(),
    position: z.int().min(0).describe("The look-up's place in the run's trace, from 0"),
    row: z.int().min(0).describe("The row's place among the `candidates` that it set, from 0"),
  }),
  audit: ({ id, position }) => ({ id, position }),
  async run({ id, position, row }, call) {
    const run = requireVisible(call.actor, await runById(call.store, id), "run");
    await picking.pickRow(call.store, run, position, row, call.portsFor);
    return shownConversation(run.conversationId, call);
  },
});
