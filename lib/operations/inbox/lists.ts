import { and, count, desc, eq, inArray, isNull, lte, or, sql } from "drizzle-orm";
import { z } from "zod";
import { conversations, messages, PLACES } from "../../db/schema/conversations.ts";
import { DRAFT_STATUSES, drafts } from "../../db/schema/drafts.ts";
import { runs } from "../../db/schema/runs.ts";
import { matchingMessages } from "../../runs/message-search.ts";
import { defineOperation, paging, visibleTo } from "../operation.ts";
import { before, pageOf } from "./cursor.ts";

const q = z.string().max(500).default("").describe("Plain words, with or without accents");

export const listConversations = defineOperation({
  summary: "Conversations, newest first: those in one place of the inbox, or those that match words.",
  scope: "read",
  route: "GET /conversations",
  agents: true,
  input: z.object({ place: z.enum(PLACES).optional(), mailboxId: z.string().optional(), q, ...paging }),
  async run({ place, mailboxId, q, limit, cursor }, { store, actor }) {
    const matching = await matchingMessages(store, q);
    const wanted = and(
      visibleTo(actor, conversations.mailboxId),
      place &&
        and(
          eq(conversations.place, place),
          or(isNull(conversations.snoozedUntil), lte(conversations.snoozedUntil, Date.now())),
        ),
      mailboxId ? eq(conversations.mailboxId, mailboxId) : undefined,
      matching &&
        inArray(conversations.id, store.db.select({ id: messages.conversationId }).from(messages).where(matching)),
    );
    const rows = await store.db
      .select({
        id: conversations.id,
        mailboxId: conversations.mailboxId,
        address: conversations.address,
        name: conversations.name,
        subject: conversations.subject,
        snippet: conversations.snippet,
        place: conversations.place,
        lastMessageAt: conversations.lastMessageAt,
        category: runs.category,
        rung: runs.rung,
      })
      .from(conversations)
      .leftJoin(runs, eq(runs.id, conversations.runId))
      .where(and(wanted, before(cursor, conversations.lastMessageAt, conversations.id)))
      .orderBy(desc(conversations.lastMessageAt), desc(conversations.id))
      .limit(limit + 1);
    const [all] = await store.db.select({ total: count() }).from(conversations).where(wanted);
    return pageOf(rows, limit, all?.total, (row) => row.lastMessageAt);
  },
});

export const listMessages = defineOperation({
  summary: "Received mail, newest first.",
  scope: "read",
  route: "GET /messages",
  agents: true,
  input: z.object({ q, ...paging }),
  async run({ q, limit, cursor }, { store, actor }) {
    // A literal, so that the partial index applies.
    const wanted = and(
      sql`${messages.direction} = 'in'`,
      visibleTo(actor, messages.mailboxId),
      await matchingMessages(store, q),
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
      .where(and(wanted, before(cursor, messages.receivedAt, messages.id)))
      .orderBy(desc(messages.receivedAt), desc(messages.id))
      .limit(limit + 1);
    const [all] = await store.db.select({ total: count() }).from(messages).where(wanted);
    return pageOf(rows, limit, all?.total, (row) => row.receivedAt);
  },
});

export const listDrafts = defineOperation({
  summary: "Replies, forwards and webhooks, newest first. `sent` means that the server accepted it.",
  scope: "read",
  route: "GET /drafts",
  agents: true,
  input: z.object({ status: z.enum(DRAFT_STATUSES).optional(), ...paging }),
  async run({ status, limit, cursor }, { store, actor }) {
    const wanted = and(status && eq(drafts.status, status), visibleTo(actor, drafts.mailboxId));
    const rows = await store.db
      .select()
      .from(drafts)
      .where(and(wanted, before(cursor, drafts.createdAt, drafts.id)))
      .orderBy(desc(drafts.createdAt), desc(drafts.id))
      .limit(limit + 1);
    const [all] = await store.db.select({ total: count() }).from(drafts).where(wanted);
    return pageOf(rows, limit, all?.total, (row) => row.createdAt);
  },
});
