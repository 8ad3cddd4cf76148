import { and, count, desc, eq, inArray, isNotNull, lt, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { assigneeOf, assignees } from "#core/conversations/assignees.ts";
import { searchMessages } from "#core/conversations/message-search.ts";
import { conversations, messages, type Place } from "#core/conversations/schema.ts";
import { totalsOf } from "#core/conversations/totals.ts";
import { defineOperation, paging, visibleTo } from "#core/operations/operation.ts";
import { DRAFT_STATUSES, drafts } from "#core/outbox/schema.ts";
import { runs } from "#core/runs/schema.ts";
import type { Route } from "#engine/decision/decide.ts";
import { leavesOpen } from "#engine/decision/explain.ts";
import { newId } from "#platform/base/id.ts";
import { among, columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { markOf } from "../many.ts";
import { conciseList, SHORT_LIST } from "./concise.ts";
import { after, before, orderBy, pageOf } from "./cursor.ts";
import { filters, matching, ORDERS, q, sort } from "./filters.ts";
import { mentioning } from "./mine.ts";
import { shownTo, viewOf } from "./views.ts";

const countUpTo = z.coerce
  .number()
  .int()
  .min(1)
  .optional()
  .describe("Stops `total` at this number, which keeps a broad search quick");

export const listConversations = defineOperation({
  summary:
    "Conversations, by default newest first: those in one place of the inbox, or those that match words and filters.",
  scope: "read",
  route: "GET /conversations",
  assistants: true,
  input: filters.extend({ sort, countUpTo, ...paging }),
  async run({ sort, countUpTo, limit, cursor, ...chosen }, call) {
    const { store, actor } = call;
    const asOf = newId();
    const people = await assignees(store);
    const wanted = await matching(chosen, call);
    const order = ORDERS[sort];
    // The page is picked from an index alone, and only its own rows are read.
    const picked = wanted(true).map((part) =>
      store.db
        .select({ id: conversations.id })
        .from(conversations)
        .where(and(part, after(cursor, order)))
        .orderBy(...orderBy(order))
        .limit(limit + 1),
    );
    const rows = await store.db
      .select({
        ...columns(conversations, "id", "mailboxId", "address", "name", "subject", "snippet", "place", "snoozedUntil"),
        ...columns(conversations, "assigneeId", "unseen", "lastMessageAt", "waitingSince", "tags", "priority"),
        ...columns(conversations, "owedSince", "dueAt", "warnAt", "unanswered", "runId"),
        position: sql<string>`${sql.join(order.by, sql` || '_' || `)}`,
        category: runs.category,
        rung: runs.rung,
        route: runs.route,
        problem: conversations.problem,
        handOver: conversations.handOver,
      })
      .from(conversations)
      .leftJoin(runs, eq(runs.id, conversations.runId))
      .where(
        sql`${conversations.id} in (${sql.join(
          picked.map((ids) => sql`select id from ${ids} as part`),
          sql` union all `,
        )})`,
      )
      .orderBy(...orderBy(order));
    const whole = !cursor && rows.length <= limit;
    const total = whole ? rows.length : await countAll(store, wanted(countUpTo !== undefined), countUpTo);
    const unsent = await sendProblemsIn(store, rows);
    const writers = await writersIn(store, rows);
    const partial = await partialDraftsIn(store, rows);
    const mentioned = new Set((await mentioning(store, actor)).map(({ id }) => id));
    const page = pageOf(rows, limit, total, (row) => row.position);
    return {
      ...page,
      /** Pass it to a selection of all that match. */
      asOf,
      items: page.items.map(({ handOver, unanswered, runId, position: _position, ...row }) => ({
        ...row,
        seen: markOf({ ...row, unanswered, runId }),
        mentionsYou: mentioned.has(row.id),
        view: viewOf(row),
        assigneeId: assigneeOf(row, people),
        problem: row.problem ?? unsent.get(row.id) ?? null,
        /** Its draft, or the reply that has gone, leaves a request open. */
        leavesOpen: partial.has(row.id) || (handOver !== null && leavesOpen(handOver)),
        /** Who has an unfinished reply in it. */
        writer: writers.get(row.id) ?? null,
      })),
    };
  },
  tool: {
    name: "search_mail",
    arguments: { q: "q", address: "address", days: "days", cursor: "cursor" },
    input: () => SHORT_LIST,
    answer: conciseList,
  },
});

async function countAll(store: Store, parts: (SQL | undefined)[], upTo: number | undefined) {
  let total = 0;
  for (const part of parts) {
    const rows = store.db.select({ id: conversations.id }).from(conversations).where(part);
    const [counted] = await store.db.select({ total: count() }).from((upTo ? rows.limit(upTo) : rows).as("counted"));
    total += counted?.total ?? 0;
  }
  return Math.min(total, upTo ?? total);
}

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

export const listMessages = defineOperation({
  summary: "Received mail, newest first.",
  scope: "read",
  route: "GET /messages",
  assistants: true,
  input: z.object({ q, ...paging }),
  async run({ q, limit, cursor }, { store, actor }) {
    const search = await searchMessages(store, q);
    const shown = shownTo(actor, messages.address);
    // A literal, so that the partial index applies.
    const wanted = and(sql`${messages.direction} = 'in'`, visibleTo(actor, messages.mailboxId), shown);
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
    const total = search
      ? await store.db.$count(messages, and(wanted, search.matching))
      : (await totalsOf(store, "messages", { ...actor, shown }))("in");
    return pageOf(rows, limit, total, (row) => row.receivedAt);
  },
});

/** Of more drafts than this, a page is found sooner by walking back from the newest. */
const WORTH_SORTING = 2000;

export const listDrafts = defineOperation({
  summary: "Replies, forwards and webhooks, newest first. `sent` means that the server accepted it.",
  scope: "read",
  route: "GET /drafts",
  assistants: true,
  input: z.object({ status: z.enum(DRAFT_STATUSES).optional(), ...paging }),
  async run({ status, limit, cursor }, { store, actor }) {
    const shown = shownTo(actor, drafts.address);
    const total = (await totalsOf(store, "drafts", { ...actor, shown }))(status);
    // Ids sort by creation. As an expression, the status cannot lead the planner away from their index.
    const hasStatus = status && eq(total > WORTH_SORTING ? sql`${drafts.status} || ''` : sql`${drafts.status}`, status);
    const older = cursor ? lt(drafts.id, cursor.split("_")[1] ?? "") : undefined;
    const rows = await store.db
      .select()
      .from(drafts)
      .where(and(hasStatus, visibleTo(actor, drafts.mailboxId), shown, older))
      .orderBy(desc(drafts.id))
      .limit(limit + 1);
    return pageOf(rows, limit, total, (row) => row.createdAt);
  },
});
