import type { Problem } from "../../base/errors.ts";
import { index, integer, json, primaryKey, table, text } from "../columns.ts";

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
  /** Empty means the folder that the server, or its name, points to. */
  folders: Record<FolderRole, string>;
  /** Off for a server that files its own Sent copy and is not known to. */
  fileSent: boolean;
  /** Waiting drafts also appear in the Drafts folder. */
  mirrorDrafts: boolean;
  whenSettled: "nothing" | "mark-read" | "archive";
  /** Null means the provider's own limit, if it has one. */
  sendsPerMinute: number | null;
}

export type FolderRole = "sent" | "drafts" | "archive";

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
    /** When the newest mail from before the connection arrived, by the server's clock. Null if there was none. */
    historyUntil: integer(),
  },
  (folder) => [primaryKey({ columns: [folder.mailboxId, folder.path] })],
);

export interface Server {
  host: string;
  port: number;
  /** TLS from the first byte. Otherwise STARTTLS is required, except on loopback. */
  tls: boolean;
  user: string;
}

export interface OAuthClient {
  provider: "google" | "microsoft";
  clientId: string;
  clientSecret: string;
  /** Microsoft's directory. Empty means any. */
  tenant: string;
}

export type Login =
  { type: "password"; imap: string; smtp: string } | { type: "oauth"; client: OAuthClient; refreshToken: string };

/** Apart from `mailboxes`, whose rows travel to pages. */
export const mailboxAccounts = table("mailbox_accounts", {
  mailboxId: text().primaryKey(),
  imap: json<Server>().notNull(),
  smtp: json<Server>().notNull(),
  /** Which way `login` signs in, known even when it cannot be opened. */
  method: text().$type<"password" | OAuthClient["provider"]>().notNull(),
  /** A `Login` as JSON, sealed by the vault. */
  login: text().notNull(),
});

/** The copies of waiting drafts in the Drafts folder. */
export const draftMirrors = table(
  "draft_mirrors",
  {
    draftId: text().primaryKey(),
    mailboxId: text().notNull(),
    conversationId: text().notNull(),
    revision: integer().notNull(),
    /** `placing` until the server confirms it; `taken` once a person changed it; `held` once that stopped a send. */
    state: text().$type<"placing" | "placed" | "taken" | "held">().notNull(),
    messageId: text().notNull(),
    inReplyTo: text(),
    /** Of its bytes, which identify it where the UID cannot. */
    digest: text().notNull(),
    location: json<{ uidValidity: string; uid: number }>(),
  },
  (mirror) => [index("draft_mirrors_mailbox").on(mirror.mailboxId)],
);

export type DraftMirror = typeof draftMirrors.$inferSelect;

/** Received mail that is to be marked read or archived once its conversation is settled. */
export const unsettledMessages = table(
  "unsettled_messages",
  { messageId: text().primaryKey(), mailboxId: text().notNull(), conversationId: text().notNull() },
  (message) => [index("unsettled_messages_mailbox").on(message.mailboxId)],
);
