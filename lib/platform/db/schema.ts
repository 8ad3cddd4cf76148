import { bytes, index, integer, json, table, text } from "./columns.ts";

export const settings = table("settings", {
  key: text().primaryKey(),
  value: json<unknown>(),
});

/** SQLite's job queue. On PostgreSQL, pg-boss keeps its own. */
export const jobs = table(
  "jobs",
  {
    id: text().primaryKey(),
    lane: text().notNull(),
    name: text().notNull(),
    payload: json<unknown>(),
    dueAt: integer().notNull(),
    attempts: integer().notNull().default(0),
  },
  (job) => [index("jobs_due").on(job.lane, job.dueAt)],
);

export const leases = table("leases", {
  name: text().primaryKey(),
  holder: text().notNull(),
  expiresAt: integer().notNull(),
});

/** Uploads that replies attach. */
export const files = table("files", {
  id: text().primaryKey(),
  name: text().notNull(),
  type: text().notNull(),
  size: integer().notNull(),
  createdAt: integer().notNull(),
  content: bytes().notNull(),
});

export const auditLog = table(
  "audit_log",
  {
    id: text().primaryKey(),
    at: integer().notNull(),
    actor: json<Author>().notNull(),
    /** The operation's name. */
    action: text().notNull(),
    /** Ids and names: never a secret or mail text. */
    details: json<Record<string, unknown>>().notNull(),
  },
  (entry) => [index("audit_log_at").on(entry.at, entry.id)],
);

/** That somebody was erased, without saying who, so that a restore or an import does not bring them back. */
export const erasures = table(
  "erasures",
  {
    id: text().primaryKey(),
    addressHash: text().notNull(),
    at: integer().notNull(),
    /** The ids of the mailboxes and accounts at the time, by which this installation's backups are told from others'. */
    installation: json<string[]>().notNull(),
    /** Of the mail that was deleted or lost the address. */
    fingerprints: json<string[]>().notNull(),
  },
  (erasure) => [index("erasures_address").on(erasure.addressHash)],
);

export type Erasure = typeof erasures.$inferSelect;

/** Who wrote or decided something, kept by value so that it outlives the account. */
export interface Author {
  kind: "person" | "token" | "assistant" | "flow";
  id: string;
  name: string;
}
