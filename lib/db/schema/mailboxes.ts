import type { Problem } from "../../base/errors.ts";
import { integer, json, primaryKey, table, text } from "../columns.ts";

export interface MailboxSettings {
  /** The name that replies come from. */
  senderName: string;
  signature: string;
  /** Other addresses that reach this mailbox. A reply comes from the one that was written to. */
  aliases: string[];
  /** Our own groups, which relay customers' mail. */
  groups: string[];
  /** The senders of our own contact forms, whose Reply-To may be answered automatically. */
  forms: string[];
  timeZone: string;
  /** Days count from Monday, 1, to Sunday, 7. Times are `HH:MM`. */
  businessHours: { days: number[]; from: string; to: string };
  autoSendsPerHour: number;
  autoSendsPerAddress: number;
}

export const mailboxes = table("mailboxes", {
  id: text().primaryKey(),
  address: text().notNull(),
  /** A `sample` mailbox has no servers and cannot send. */
  source: text().$type<"browser" | "environment" | "sample">().notNull(),
  flowId: text(),
  settings: json<MailboxSettings>().notNull(),
  /** Mail that arrived before this is history. */
  createdAt: integer().notNull(),
  lastSyncAt: integer(),
  problem: json<Problem>(),
});

export type Mailbox = typeof mailboxes.$inferSelect;

export const folders = table(
  "folders",
  {
    mailboxId: text().notNull(),
    path: text().notNull(),
    uidValidity: text().notNull(),
    lastUid: integer().notNull(),
  },
  (folder) => [primaryKey({ columns: [folder.mailboxId, folder.path] })],
);
