import { and, eq, isNotNull, sql } from "drizzle-orm";
import type { Mailbox, ReplyTarget } from "#core/mailboxes/schema.ts";
import { runs } from "#core/runs/schema.ts";
import { addBusinessMinutes } from "#engine/calendar/business-time.ts";
import { calendarOf } from "#engine/calendar/calendar.ts";
import type { Priority } from "#engine/steps/triage.ts";
import { MINUTE } from "#platform/base/time.ts";
import { among, columns, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type Conversation, conversations } from "./schema.ts";

/** The share of a target's business time after which people are warned. */
const WARN_AFTER = 0.75;

/** The target that names most of what the conversation is. Of two that name as much, the shorter. */
function hoursFor(targets: ReplyTarget[], mail: { category: string | null; priority: Priority }): number | undefined {
  const named = ({ category, priority }: ReplyTarget) => Number(Boolean(category)) + Number(Boolean(priority));
  return targets
    .filter(
      ({ category = mail.category, priority = mail.priority }) =>
        category === mail.category && priority === mail.priority,
    )
    .sort((one, other) => named(other) - named(one) || one.hours - other.hours)[0]?.hours;
}

/** What must change so that these conversations' deadlines follow from the mailbox's targets. */
export async function deadlineChanges(store: Store, { settings }: Mailbox, ids: string) {
  const changes = new Map<string, Partial<Conversation>>();
  const calendar = await calendarOf(settings);
  for (const { id, owedSince, ...stored } of await owedAReply(store, { ids })) {
    const hours = hoursFor(settings.replyTargets ?? [], stored);
    // Whole minutes, so that a backlog's conversations share their deadlines, and a query.
    const since = Math.ceil((owedSince ?? 0) / MINUTE) * MINUTE;
    const after = (share: number) =>
      (hours && addBusinessMinutes(calendar, since, Math.round(hours * 60 * share))) || null;
    const [dueAt, warnAt] = [after(1), after(WARN_AFTER)];
    if (dueAt === stored.dueAt && warnAt === stored.warnAt) continue;
    changes.set(id, { dueAt, warnAt, ...(owedSince === stored.openedAt && { firstDueAt: dueAt }) });
  }
  return changes;
}

const owedAReply = prepared((db) =>
  db
    .select({
      ...columns(conversations, "id", "priority", "openedAt", "owedSince", "dueAt", "warnAt"),
      category: runs.category,
    })
    .from(conversations)
    .leftJoin(runs, eq(runs.id, conversations.runId))
    .where(and(among(conversations.id, sql.placeholder("ids")), isNotNull(conversations.owedSince))),
);
