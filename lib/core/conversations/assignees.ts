import { and, eq, ne, or, type SQL, sql } from "drizzle-orm";
import { users } from "#core/operations/schema.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type Conversation, conversations } from "./schema.ts";

export type Assignee = Awaited<ReturnType<typeof assignees>>[number];

/** The people who can decide on mail. An assignment to anybody else, or outside their mailboxes, counts as none. */
export function assignees(store: Store) {
  return store.db
    .select({ id: users.id, name: users.name, email: users.email, mailboxIds: users.mailboxIds })
    .from(users)
    .where(ne(users.role, "viewer"))
    .orderBy(users.name);
}

export function assigneeOf(
  { assigneeId, mailboxId }: Pick<Conversation, "assigneeId" | "mailboxId">,
  people: Assignee[],
): string | null {
  const holds = people.some(({ id, mailboxIds }) => id === assigneeId && (mailboxIds?.includes(mailboxId) ?? true));
  return holds ? assigneeId : null;
}

/** The same as a condition, for a person's id or "nobody". */
export function assignedTo(who: string, people: Assignee[]): SQL {
  const theirs = people
    .filter(({ id }) => who === "nobody" || id === who)
    .map(({ id, mailboxIds }) =>
      and(eq(conversations.assigneeId, id), mailboxIds ? among(conversations.mailboxId, mailboxIds) : undefined),
    );
  const assigned = or(...theirs) ?? sql`false`;
  return who === "nobody" ? sql`(${assigned}) is not true` : assigned;
}
