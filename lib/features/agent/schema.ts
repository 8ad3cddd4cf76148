import type { AssistantContent } from "ai";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { runs } from "#core/runs/schema.ts";
import type { DraftNotes, Proposal } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import { belongsTo, index, integer, json, table, text, uniqueIndex } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";
import { sharedColumns } from "#platform/db/sharing.ts";
import type { Usage } from "#platform/models/receipt.ts";

/** What a model call cost. `tokens` is an estimate where the server reported none. */
export interface Spent {
  usage: Usage;
  charged: number;
  tokens: number;
}

export type Ending =
  | { draft: { text: string; notes: DraftNotes } & Pick<Proposal, "coverage" | "attachments" | "followUps"> }
  | { problem: Problem };

/** A part of what the model said, with its provider's ids and signatures. */
export type Said = Extract<AssistantContent[number], { type: "text" | "reasoning" | "tool-call" }>;

/** A call is named by its turn's position and its place in the turn (`4.0`), and a script's calls after it (`4.0.2`). */
export type AgentEvent = {
  at: number;
  /** The call that started the worker. Missing for the agent itself. */
  worker?: string;
  latency?: number;
  spent?: Spent;
} & (
  | {
      type: "turn";
      text: string;
      reasoning: string;
      calls: { id: string; name: string; input: string }[];
      /** As it came from that model, after a prompt with the hash `prefix`. */
      original?: { model: string; prefix: string; content: Said[] };
    }
  | {
      type: "result";
      call: string;
      name: string;
      input: Record<string, unknown>;
      text: string;
      failed?: boolean;
      /** Written by Sortroom or by a colleague, so shown without a fence. */
      trusted?: boolean;
      /** A source of facts for the draft. */
      evidence?: boolean;
      sources?: DraftNotes["sources"];
      /** The tools whose definitions it loaded. */
      loaded?: string[];
      /** From a branch: the part of the result that is the team's own word, and what goes with its text. */
      branch?: { vouched: string; attachments: string[]; followUps: string[]; templateKey?: string };
      /** For a call that needed approval. */
      action?: "done" | "failed" | "denied" | "unclear";
      ending?: Ending;
    }
  | {
      type: "request";
      call: string;
      name: string;
      input: Record<string, unknown>;
      /** Missing for a question. */
      tool?: { description: string; schema: Record<string, unknown>; pinned: Record<string, string> };
      /** What the model said as it made the call. */
      reason: string;
    }
  | { type: "decision"; call: string; by: Author; approved: boolean; input?: Record<string, unknown>; note?: string }
  /** Committed before an approved call leaves, so that it can never leave twice. */
  | { type: "started"; call: string; name: string; input: unknown }
  /** Stands in for the turns up to the position `through`. */
  | { type: "summary"; text: string; through: number }
  | { type: "review"; call: string; objections: NonNullable<DraftNotes["warnings"]> }
  | { type: "model-failure"; purpose: string; problem: Problem }
  /** The events before it were copied from the run that was rewound. */
  | { type: "rewind"; by: Author; note: string }
  | { type: "end"; ending: Ending }
);

/** All that an agent step did. It is the checkpoint, the timeline, and the source of the model's next prompt. */
export const agentEvents = table(
  "agent_events",
  {
    id: text().primaryKey(),
    runId: belongsTo(() => runs).notNull(),
    conversationId: text().notNull(),
    /** The step's place in the run's trace, since a flow can come to the same step twice. */
    visit: integer().notNull(),
    position: integer().notNull(),
    type: text().$type<AgentEvent["type"]>().notNull(),
    event: json<AgentEvent>().notNull(),
  },
  (event) => [
    uniqueIndex("agent_events_place").on(event.runId, event.visit, event.position),
    index("agent_events_conversation").on(event.conversationId, event.type),
  ],
);

/** The agent reads only those that a person has accepted. */
export const memories = table(
  "memories",
  {
    id: text().primaryKey(),
    mailboxId: belongsTo(() => mailboxes).notNull(),
    kind: text().$type<"note" | "lesson">().notNull(),
    /** Whom a note is about. Null for a lesson. */
    address: text(),
    /** Where a note was proposed. */
    conversationId: text(),
    status: text().$type<"proposed" | "accepted">().notNull(),
    text: text().notNull(),
    acceptedBy: json<Author>(),
    createdAt: integer().notNull(),
  },
  (memory) => [index("memories_address").on(memory.address, memory.mailboxId)],
);

export type Memory = typeof memories.$inferSelect;

export const skills = table("skills", {
  name: text().primaryKey(),
  /** When to use it. */
  description: text().notNull(),
  instructions: text().notNull(),
  updatedAt: integer().notNull(),
  ...sharedColumns(),
});

export type Skill = typeof skills.$inferSelect;

export interface ToolPolicy {
  /** Runs without approval. Needs `pin` or `public`. */
  readOnly: boolean;
  /** The argument that is always the reply address. */
  pin: string | null;
  public: boolean;
  disabled: boolean;
}

export interface ServerTool {
  name: string;
  description: string;
  schema: Record<string, unknown>;
  policy: ToolPolicy;
}

/** MCP servers. For one in the configuration file, this holds only its tools. */
export const toolServers = table("tool_servers", {
  name: text().primaryKey(),
  /** Null for a server in the configuration file. */
  url: text(),
  auth: text().$type<"none" | "token" | "oauth">().notNull(),
  /** Sealed: the token, or the OAuth client and its tokens as JSON. */
  secret: text(),
  problem: json<Problem>(),
  checkedAt: integer(),
  tools: json<ServerTool[]>().notNull(),
  ...sharedColumns(),
});

export type ToolServer = typeof toolServers.$inferSelect;
