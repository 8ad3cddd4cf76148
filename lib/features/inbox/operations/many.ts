import { or } from "drizzle-orm";
import { z } from "zod";
import { conversations } from "#core/conversations/schema.ts";
import { byId, defineOperation } from "#core/operations/operation.ts";
import { columns } from "#platform/db/query.ts";
import { decideMany, markOf, undoMany } from "../many.ts";
import { orderBy } from "./cursor.ts";
import { filters, matching, ORDERS, sort } from "./filters.ts";
import { tagChange, until } from "./team.ts";

const MOST_AT_ONCE = 10_000;

export const selectConversations = defineOperation({
  summary: `The conversations that match, up to ${MOST_AT_ONCE}, as a decision on many takes them. \`more\` says that there are others.`,
  scope: "read",
  route: "GET /selection",
  input: filters.extend({
    sort,
    asOf: z.string().max(40).optional().describe("From the list that you read. What has arrived since is left out"),
  }),
  async run({ sort, asOf, ...chosen }, call) {
    const rows = await call.store.db
      .select(columns(conversations, "id", "unanswered", "lastMessageAt", "runId"))
      .from(conversations)
      .where(or(...(await matching(chosen, call))(false)))
      .orderBy(...orderBy(ORDERS[sort]))
      .limit(MOST_AT_ONCE + 1);
    const known = rows
      .slice(0, MOST_AT_ONCE)
      .filter(({ id, unanswered }) => !asOf || [id, ...unanswered].every((made) => made < asOf));
    return { conversations: known.map((row) => ({ id: row.id, seen: markOf(row) })), more: rows.length > MOST_AT_ONCE };
  },
});

export const decideConversations = defineOperation({
  title: "Many conversations decided",
  summary:
    "Does one thing to many conversations, and counts by reason those that it passed over. None is closed, snoozed, rejected or run again if mail has come since it was `seen`. A rerun begins once the time to undo has passed.",
  scope: "approve",
  route: "POST /bulk",
  largeBody: true,
  input: z.object({
    conversations: z
      .array(z.object({ id: z.string(), seen: z.string().describe("As the list or the selection gave it") }))
      .min(1)
      .max(MOST_AT_ONCE),
    action: z.discriminatedUnion("type", [
      z.object({ type: z.enum(["close", "reject", "rerun"]) }),
      z.object({ type: z.literal("assign"), assigneeId: z.string().nullable() }),
      z.object({ type: z.literal("snooze"), until }),
      tagChange.extend({ type: z.literal("tag") }),
    ]),
  }),
  audit: ({ conversations, action }) => ({ action: action.type, conversations: conversations.length }),
  run: ({ conversations, action }, call) => decideMany(conversations, action, call),
});

export const undoDecisions = defineOperation({
  title: "Decision on many taken back",
  summary:
    "Takes back your decision on many, within ten minutes, in each conversation where nothing has happened since. A rerun can be taken back until it begins.",
  scope: "approve",
  route: "POST /bulk/:id/undo",
  input: byId,
  audit: (input) => input,
  run: ({ id }, call) => undoMany(id, call),
});
