import { mailboxes } from "#core/mailboxes/schema.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Locale } from "#platform/base/languages.ts";
import { belongsTo, integer, json, table, text } from "#platform/db/columns.ts";

export const NOTICE_EVENTS = ["waiting", "overdue", "sync", "budget", "digest"] as const;
export type NoticeEvent = (typeof NOTICE_EVENTS)[number];

export const NOTICE_FORMATS = ["email", "slack", "ntfy", "json"] as const;

/** Where notices go, and which. */
export const noticeChannels = table("notice_channels", {
  id: text().primaryKey(),
  format: text().$type<(typeof NOTICE_FORMATS)[number]>().notNull(),
  /** The address, or a URL's host: what may be shown. */
  label: text().notNull(),
  /** Sealed, since a webhook's URL is its password. */
  target: text().notNull(),
  /** Null means every mailbox. */
  mailboxId: belongsTo(() => mailboxes),
  events: json<NoticeEvent[]>().notNull(),
  language: text().$type<Locale>().notNull(),
  /** In the mailbox's business hours. */
  deadlineHours: integer().notNull(),
  /** `HH:MM` in the mailbox's time zone. */
  digestAt: text().notNull(),
  /** For each event, what the last notice covered, and when it went. `recovered` holds the mailboxes that owe one. */
  told: json<Partial<Record<NoticeEvent | "due-soon" | "recovered", { keys: string[]; at: number }>>>().notNull(),
  lastTriedAt: integer(),
  problem: json<Problem>(),
});

export type NoticeChannel = typeof noticeChannels.$inferSelect;
