import type { BusinessHours } from "#engine/calendar/calendar.ts";
import type { Priority } from "#engine/steps/triage.ts";
import type { Problem } from "#platform/base/errors.ts";
import { belongsTo, index, integer, json, primaryKey, table, text } from "#platform/db/columns.ts";

export interface MailboxSettings {
  /** The name that replies come from. */
  senderName: string;
  signature: string;
  /** How the agent and Write steps should word a reply. */
  style?: string;
  /** Other addresses that reach this mailbox. A reply comes from the one that was written to. */
  aliases: string[];
  /** Our own groups, which relay customers' mail. */
  groups: string[];
  /** The senders of our own contact forms, whose Reply-To may be answered automatically. */
  forms: string[];
  timeZone: string;
  businessHours: BusinessHours;
  replyTargets?: ReplyTarget[];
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
  sendsPerHour?: number | null;
  sendsPerDay?: number | null;
  /** The name that the receiving server signs its verdicts with. Empty means the provider's, if that is known. */
  authservId?: string;
}

/** Within how many business hours mail is to be answered. What is left out matches any. */
export interface ReplyTarget {
  category?: string;
  priority?: Priority;
  hours: number;
}

export type FolderRole = "sent" | "drafts" | "archive";

/** Why no mail at all leaves a mailbox. */
export interface SendOutage {
  problem: Problem;
  since: number;
  /** Nothing is offered to the server before this. */
  waitUntil?: number;
}

export const mailboxes = table("mailboxes", {
  id: text().primaryKey(),
  address: text().notNull(),
  /** A `sample` mailbox has no servers and cannot send. */
  source: text().$type<"browser" | "environment" | "sample">().notNull(),
  flowId: text(),
  settings: json<MailboxSettings>().notNull(),
  /** By this machine's clock, which may have been wrong. The folders' cursors say what is new. */
  createdAt: integer().notNull(),
  lastSyncAt: integer(),
  /** Why it does not sync. */
  problem: json<Problem>(),
  sendOutage: json<SendOutage>(),
  /** It has no account any more, and the row only waits for its mail to be deleted. */
  removedAt: integer(),
});

export type Mailbox = typeof mailboxes.$inferSelect;

export const folders = table(
  "folders",
  {
    mailboxId: belongsTo(() => mailboxes).notNull(),
    path: text().notNull(),
    uidValidity: text().notNull(),
    lastUid: integer().notNull(),
    /** When the newest mail from before the connection arrived, by the server's clock. Null if there was none. */
    historyUntil: integer(),
    /** When the newest mail up to `lastUid` arrived, by the server's clock. */
    latestAt: integer(),
  },
  (folder) => [primaryKey({ columns: [folder.mailboxId, folder.path] })],
);

/** Reading that was begun and has not ended. A row that outlives its process tells of a death. */
export const readingAttempts = table(
  "reading_attempts",
  {
    mailboxId: belongsTo(() => mailboxes).notNull(),
    reader: text().$type<"watcher" | "import">().notNull(),
    /** Names one mail on the server. Empty stands for several at once. */
    key: text().notNull(),
    deaths: integer().notNull(),
  },
  (attempt) => [primaryKey({ columns: [attempt.mailboxId, attempt.reader, attempt.key] })],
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
  /** Microsoft's directory, by its id or one of its domains. Empty means any. */
  tenant: string;
}

export type Login =
  { type: "password"; imap: string; smtp: string } | { type: "oauth"; client: OAuthClient; refreshToken: string };

/** Apart from `mailboxes`, whose rows travel to pages. */
export const mailboxAccounts = table("mailbox_accounts", {
  mailboxId: belongsTo(() => mailboxes).primaryKey(),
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
    mailboxId: belongsTo(() => mailboxes).notNull(),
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
