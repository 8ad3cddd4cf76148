import type { Author } from "#platform/db/schema.ts";

/**
 * `draft` saves replies and `design` saves flows and knowledge, both for review. `approve` decides in the inbox.
 * `publish` changes what runs. `account` is a signed-in person's own profile.
 */
export const SCOPES = ["read", "draft", "design", "approve", "publish", "admin", "account"] as const;
export type Scope = (typeof SCOPES)[number];

export const ROLE_SCOPES = {
  viewer: ["account", "read"],
  approver: ["account", "read", "draft", "approve"],
  editor: ["account", "read", "draft", "approve", "design", "publish"],
  administrator: SCOPES,
} as const satisfies Record<string, readonly Scope[]>;

export type Role = keyof typeof ROLE_SCOPES;

/** An assistant may read and prepare; only a person commits. */
export const ASSISTANT_SCOPES = ["read", "draft", "design"] as const satisfies Scope[];
export type AssistantScope = (typeof ASSISTANT_SCOPES)[number];

export interface Actor extends Author {
  /** An `assistant` comes through MCP or WebMCP. */
  kind: "person" | "token" | "assistant";
  /** The person behind it. Null for the environment's token. */
  userId: string | null;
  scopes: readonly Scope[];
  /** Null means every mailbox. */
  mailboxIds: string[] | null;
}

export function sees({ mailboxIds }: Pick<Actor, "mailboxIds">, mailboxId: string): boolean {
  return mailboxIds?.includes(mailboxId) ?? true;
}

export function authorOf({ kind, id, name }: Author): Author {
  return { kind, id, name };
}
