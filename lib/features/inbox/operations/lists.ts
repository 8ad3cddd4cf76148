import { and, type Column, count, desc, eq, exists, gte, inArray, isNotNull, sql } from "drizzle-orm";
import { z } from "zod";
import { assignedTo, assigneeOf, assignees } from "#core/conversations/assignees.ts";
import { type MessageSearch, searchMessages } from "#core/conversations/message-search.ts";
import { conversations, messages, type Place } from "#core/conversations/schema.ts";
import { defineOperation, pageSchema, paging, visibleTo } from "#core/operations/operation.ts";
import { DRAFT_STATUSES, drafts } from "#core/outbox/schema.ts";
import { runs } from "#core/runs/schema.ts";
import type { Route } from "#engine/decision/decide.ts";
import { leavesOpen } from "#engine/decision/explain.ts";
import { RUNGS } from "#engine/steps/step.ts";
import { DAY } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { conciseList, SHORT_LIST } from "./concise.ts";
import { before, pageOf } from "./cursor.ts";
import { draftOutput, messageOutput } from "./outputs.ts";
import { inView, shownTo, VIEWS, viewOf } from "./views.ts";

const q = z.string().max(500).default("").describe("Plain words, with or without accents");

const countUpTo = z.coerce
  .number()
  .int()
  .min(1)
  .optional()
  .describe("Stops `total` at this number, which keeps a broad search quick");

const filters = z.object({
  place: z.enum(VIEWS).optional(),
  mailboxId: z.string().optional(),
  address: z.string().trim().toLowerCase().optional().describe("One correspondent's conversations"),
  assignee: z.string().optional().describe('A person\'s id, or "nobody"'),
  rung: z.enum(RUNGS).optional(),
  category: z.string().optional(),
  days: z.coerce.number().int().min(1).max(36_500).optional().describe("Last written to within this many days"),
});

export const listConversations = defineOperation({
  summary: "Conversations, newest first: those in one place of the inbox, or those that match words and filters.",
  scope: "read",
  route: "GET /conversations",
  assistants: true,
  input: filters.extend({ q, countUpTo, ...paging }),
  async run({ q, countUpTo, limit, cursor, assignee, ...chosen }, { store, actor }) {
    const people = await assignees(store);
    const search = await searchMessages(store, q);
    const allowed = and(
      visibleTo(actor, conversations.mailboxId),
      shownTo(actor, conversations.address),
      filteredBy(store, chosen),
      assignee ? assignedTo(assignee, people) : undefined,
    );
    const wanted = (limited: boolean) => and(allowed, search && withMatch(store, search, limited));
    const rows = await store.db
      .select({
        id: conversations.id,
        mailboxId: conversations.mailboxId,
        address: conversations.address,
        name: conversations.name,
        subject: conversations.subject,
        snippet: conversations.snippet,
        place: conversations.place,
        snoozedUntil: conversations.snoozedUntil,
        assigneeId: conversations.assigneeId,
        unseen: conversations.unseen,
        lastMessageAt: conversations.lastMessageAt,
        category: runs.category,
        rung: runs.rung,
        route: runs.route,
        problem: conversations.problem,
        handOver: conversations.handOver,
      })
      .from(conversations)
      .leftJoin(runs, eq(runs.id, conversations.runId))
      .where(and(wanted(true), before(cursor, conversations.lastMessageAt, conversations.id)))
      .orderBy(desc(conversations.lastMessageAt), desc(conversations.id))
      .limit(limit + 1);
    const whole = !cursor && rows.length <= limit;
    const counted = store.db
      .select({ id: conversations.id })
      .from(conversations)
      .where(wanted(countUpTo !== undefined));
    const [all] = whole
      ? [{ total: rows.length }]
      : await store.db.select({ total: count() }).from((countUpTo ? counted.limit(countUpTo) : counted).as("counted"));
    const unsent = await sendProblemsIn(store, rows);
    const writers = await writersIn(store, rows);
    const partial = await partialDraftsIn(store, rows);
    return pageOf(
      rows.map(({ handOver, ...row }) => ({
        ...row,
        view: viewOf(row),
        assigneeId: assigneeOf(row, people),
        problem: row.problem ?? unsent.get(row.id) ?? null,
        /** Its draft, or the reply that has gone, leaves a request open. */
        leavesOpen: partial.has(row.id) || (handOver !== null && leavesOpen(handOver)),
        /** Who has an unfinished reply in it. */
        writer: writers.get(row.id) ?? null,
      })),
      limit,
      all?.total,
      (row) => row.lastMessageAt,
    );
  },
  tool: {
    name: "search_mail",
    arguments: { q: "q", address: "address", days: "days", cursor: "cursor" },
    input: () => SHORT_LIST,
    answer: conciseList,
  },
});

/** Why a send failed or is in doubt, by conversation. */
async function sendProblemsIn(store: Store, rows: { id: string; place: Place }[]) {
  const ids = rows.filter(({ place }) => place === "problem").map(({ id }) => id);
  const unsent =
    ids.length === 0
      ? []
      : await store.db
          .select({ id: drafts.conversationId, problem: drafts.problem })
          .from(drafts)
          .where(and(among(drafts.conversationId, ids), inArray(drafts.status, ["failed", "unknown"])));
  return new Map(unsent.map(({ id, problem }) => [id, problem]));
}

async function partialDraftsIn(store: Store, rows: { id: string; place: Place; route: Route | null }[]) {
  const ids = rows.filter(({ place, route }) => place === "approval" && route === "person").map(({ id }) => id);
  if (ids.length === 0) return new Set();
  const theirs = await store.db
    .select({ id: drafts.conversationId, status: drafts.status, notes: drafts.notes })
    .from(drafts)
    .where(among(drafts.conversationId, ids));
  return new Set(
    theirs.flatMap(({ id, status, notes }) => (status === "pending" && notes.warnings?.some(leavesOpen) ? id : [])),
  );
}

async function writersIn(store: Store, rows: { id: string }[]) {
  const ids = rows.map(({ id }) => id);
  const begun = await store.db
    .select({ id: drafts.conversationId, author: drafts.author, status: drafts.status })
    .from(drafts)
    .where(and(among(drafts.conversationId, ids), isNotNull(drafts.unfinished)));
  // Sifted here, or SQLite would search by status, through every waiting draft.
  return new Map(begun.filter(({ status }) => status === "pending").map(({ id, author }) => [id, author.name]));
}

function withMatch(store: Store, { matching, scanning }: MessageSearch, limited: boolean) {
  const mails = store.db.select({ id: messages.conversationId }).from(messages);
  if (!limited || !scanning) return inArray(conversations.id, mails.where(matching));
  return exists(mails.where(and(eq(messages.conversationId, conversations.id), scanning)));
}

function filteredBy(store: Store, { place, mailboxId, address, rung, category, days }: z.output<typeof filters>) {
  const equal = (column: Column, value: string | undefined) => (value ? eq(column, value) : undefined);
  const byRun = and(equal(runs.rung, rung), equal(runs.category, category));
  return and(
    place && inView(place),
    equal(conversations.mailboxId, mailboxId),
    address === undefined ? undefined : eq(conversations.address, address),
    days ? gte(conversations.lastMessageAt, Date.now() - days * DAY) : undefined,
    byRun &&
      exists(
        store.db
          .select({ id: runs.id })
          .from(runs)
          .where(and(eq(runs.id, conversations.runId), byRun)),
      ),
  );
}

export const listMessages = defineOperation({
  summary: "Received mail, newest first.",
  scope: "read",
  route: "GET /messages",
  assistants: true,
  input: z.object({ q, ...paging }),
  output: pageSchema(messageOutput),
  async run({ q, limit, cursor }, { store, actor }) {
    const search = await searchMessages(store, q);
    // A literal, so that the partial index applies.
    const wanted = and(
      sql`${messages.direction} = 'in'`,
      visibleTo(actor, messages.mailboxId),
      shownTo(actor, messages.address),
    );
    const rows = await store.db
      .select({
        id: messages.id,
        conversationId: messages.conversationId,
        subject: messages.subject,
        from: messages.from,
        receivedAt: messages.receivedAt,
      })
      .from(messages)
      .where(and(wanted, search?.scanning ?? search?.matching, before(cursor, messages.receivedAt, messages.id)))
      .orderBy(desc(messages.receivedAt), desc(messages.id))
      .limit(limit + 1);
    const total = await store.db.$count(messages, and(wanted, search?.matching));
    return pageOf(rows, limit, total, (row) => row.receivedAt);
  },
});

export const listDrafts = defineOperation({
  summary: "Replies, forwards and webhooks, newest first. `sent` means that the server accepted it.",
  scope: "read",
  route: "GET /drafts",
  assistants: true,
  input: z.object({ status: z.enum(DRAFT_STATUSES).optional(), ...paging }),
  output: pageSchema(draftOutput),
  async run({ status, limit, cursor }, { store, actor }) {
    const wanted = and(
      status && eq(drafts.status, status),
      visibleTo(actor, drafts.mailboxId),
      shownTo(actor, drafts.address),
    );
    const rows = await store.db
      .select()
      .from(drafts)
      .where(and(wanted, before(cursor, drafts.createdAt, drafts.id)))
      .orderBy(desc(drafts.createdAt), desc(drafts.id))
      .limit(limit + 1);
    const total = await store.db.$count(drafts, wanted);
    return pageOf(rows, limit, total, (row) => row.createdAt);
  },
});
