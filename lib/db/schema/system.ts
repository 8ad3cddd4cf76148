import { bytes, index, integer, json, table, text } from "../columns.ts";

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

/** Who wrote or decided something, kept by value so that it outlives the account. */
export interface Author {
  kind: "person" | "token" | "agent" | "flow";
  id: string;
  name: string;
}
