import { and, type Column, eq, exists, gte, inArray, lte } from "drizzle-orm";
import { z } from "zod";
import { assignedTo, assignees } from "#core/conversations/assignees.ts";
import { searchMessages } from "#core/conversations/message-search.ts";
import { conversations, IN_QUEUE, messages } from "#core/conversations/schema.ts";
import { byDeadline, hasPriority } from "#core/conversations/urgency.ts";
import { type Call, visibleTo } from "#core/operations/operation.ts";
import { runs } from "#core/runs/schema.ts";
import { RUNGS } from "#engine/steps/step.ts";
import { PRIORITIES } from "#engine/steps/triage.ts";
import { DAY } from "#platform/base/time.ts";
import type { MailSearch } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import type { Order } from "./cursor.ts";
import { partsOfMine } from "./mine.ts";
import { hasTag } from "./tags.ts";
import { inView, shownTo, VIEWS } from "./views.ts";

export const q = z.string().max(500).default("").describe("Plain words, with or without accents");

export const filters = z.object({
  place: z
    .enum([...VIEWS, "mine"])
    .optional()
    .describe("`mine` is what waits and is assigned to you, and where a note mentions you"),
  mailboxId: z.string().optional(),
  address: z.string().trim().toLowerCase().optional().describe("One correspondent's conversations"),
  assignee: z.string().optional().describe('A person\'s id, or "nobody"'),
  tag: z.string().trim().optional(),
  priority: z.enum(PRIORITIES).optional(),
  due: z.enum(["soon", "overdue"]).optional().describe("`soon` includes what is overdue"),
  rung: z.enum(RUNGS).optional(),
  category: z.string().optional(),
  days: z.coerce.number().int().min(1).max(36_500).optional().describe("Last written to within this many days"),
  q,
});

export const sort = z
  .enum(["newest", "urgency", "deadline", "waiting"])
  .default("newest")
  .describe(
    "`urgency` is the highest priority first, then the nearest deadline, then the longest waiting. `deadline` leaves out the priority, and `waiting` the deadline too",
  );

const { id, urgency, waitingSince, lastMessageAt } = conversations;

export const ORDERS: Record<z.output<typeof sort>, Order> = {
  newest: { by: [lastMessageAt], id, descending: true },
  urgency: { by: [urgency, waitingSince], id },
  deadline: { by: [byDeadline, waitingSince], id },
  waiting: { by: [waitingSince], id },
};

/** Conditions, with no overlap, for the conversations that match and that the caller may see. A `limited` query stops early. */
export async function matching(chosen: z.output<typeof filters>, { store, actor }: Call) {
  const { place, mailboxId, address, assignee, tag, priority, due, rung, category, days } = chosen;
  const search = await searchMessages(store, chosen.q);
  const equal = (column: Column, value: string | undefined) => (value ? eq(column, value) : undefined);
  const byRun = and(equal(runs.rung, rung), equal(runs.category, category));
  const allowed = and(
    visibleTo(actor, conversations.mailboxId),
    shownTo(actor, conversations.address),
    equal(conversations.mailboxId, mailboxId),
    address === undefined ? undefined : eq(conversations.address, address),
    assignee ? assignedTo(assignee, await assignees(store)) : undefined,
    tag ? await hasTag(store, tag) : undefined,
    priority && hasPriority(priority),
    due && and(IN_QUEUE, lte(due === "soon" ? conversations.warnAt : conversations.dueAt, Date.now())),
    days ? gte(lastMessageAt, Date.now() - days * DAY) : undefined,
    byRun &&
      exists(
        store.db
          .select({ id: runs.id })
          .from(runs)
          .where(and(eq(runs.id, conversations.runId), byRun)),
      ),
  );
  const parts = place === "mine" ? partsOfMine(store, actor) : [place && inView(place)];
  return (limited: boolean) => parts.map((part) => and(part, allowed, search && withMatch(store, search, limited)));
}

function withMatch(store: Store, { matching, scanning }: MailSearch, limited: boolean) {
  const mails = store.db.select({ id: messages.conversationId }).from(messages);
  if (!limited || !scanning) return inArray(id, mails.where(matching));
  return exists(mails.where(and(eq(messages.conversationId, id), scanning)));
}
