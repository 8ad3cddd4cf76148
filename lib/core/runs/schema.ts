import { conversations, messages } from "#core/conversations/schema.ts";
import type { Route } from "#engine/decision/decide.ts";
import type { Flow } from "#engine/flow/flow.ts";
import type { Halt, RunState } from "#engine/flow/run-state.ts";
import type { MailboxAction, Rung } from "#engine/steps/step.ts";
import { belongsTo, boolean, index, integer, json, real, table, text, uniqueIndex } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";

/** `working`, `waiting` and `asking` are live. */
export type RunStatus = "working" | "waiting" | "asking" | "done" | "person" | "superseded";

export const runs = table(
  "runs",
  {
    id: text().primaryKey(),
    mailboxId: text().notNull(),
    conversationId: belongsTo(() => conversations).notNull(),
    /** The newest message that the run has seen. */
    messageId: text().notNull(),
    flowId: text().notNull(),
    flowVersionId: text().notNull(),
    status: text().$type<RunStatus>().notNull(),
    /** Grows with every change, so that a late or repeated job can tell that it is out of date. */
    turn: integer().notNull(),
    /** Its `Walks`, as JSON, for counting traffic without reading traces. */
    path: text().notNull(),
    category: text(),
    rung: text().$type<Rung>().notNull(),
    /** Null until it is decided. */
    route: text().$type<Route>(),
    modelCalls: integer().notNull(),
    /** In US dollars. Null when a price is unknown. */
    cost: real(),
    createdAt: integer().notNull(),
    /** Its version was rolled back, so nothing more that it proposes goes by itself. */
    rolledBack: boolean().notNull().default(false),
    halt: json<Halt>().notNull(),
    state: json<RunState>().notNull(),
  },
  (run) => [index("runs_conversation").on(run.conversationId), index("runs_flow").on(run.flowId, run.createdAt)],
);

export type Run = typeof runs.$inferSelect;

/** Changes to make on the IMAP server. The mailbox's watcher works them off, oldest first. */
export const mailboxTasks = table(
  "mailbox_tasks",
  {
    id: text().primaryKey(),
    mailboxId: text().notNull(),
    /** The row in `messages`. */
    messageId: belongsTo(() => messages).notNull(),
    action: json<MailboxAction | { type: "file-sent" } | { type: "archive" }>().notNull(),
    attempts: integer().notNull().default(0),
  },
  (task) => [
    index("mailbox_tasks_mailbox").on(task.mailboxId, task.id),
    index("mailbox_tasks_message").on(task.messageId),
  ],
);

export const flows = table("flows", {
  id: text().primaryKey(),
  name: text().notNull(),
  /** The version that new mail runs on. */
  publishedVersionId: text(),
  /** Whose it is while no mailbox uses it, or while it is shared. Null leaves it to those who see every mailbox. */
  homeMailboxIds: json<string[]>(),
  /** Every mailbox's people may read, copy and use it. */
  shared: boolean().notNull().default(false),
  createdAt: integer().notNull(),
});

/** Never changed once written, so a waiting run finishes on the version it began with. */
export const flowVersions = table(
  "flow_versions",
  {
    id: text().primaryKey(),
    flowId: text().notNull(),
    number: integer().notNull(),
    definition: json<Flow>().notNull(),
    author: json<Author>().notNull(),
    createdAt: integer().notNull(),
  },
  (version) => [uniqueIndex("flow_versions_number").on(version.flowId, version.number)],
);
