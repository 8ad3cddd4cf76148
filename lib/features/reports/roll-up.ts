import { and, eq, gt, lt } from "drizzle-orm";
import { DERIVED_ROWS_LOCK, messages } from "#core/conversations/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { flowVersions, runs } from "#core/runs/schema.ts";
import { calendarOf } from "#engine/calendar/calendar.ts";
import { expanded } from "#engine/flow/calls.ts";
import { outlinesOf } from "#engine/flow/outline.ts";
import { firstIdAt, newId } from "#platform/base/id.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { countStory, recountTime } from "./count-story.ts";
import { countTeam, overdueTime } from "./count-team.ts";
import { countTopics, isMark } from "./count-topics.ts";
import { addCounts, addTopicCounts } from "./counts.ts";
import type { Versions } from "./handling.ts";
import { recountForNewHours } from "./new-hours.ts";
import {
  type Counts,
  countedConversations,
  countingCursors,
  dailyCounts,
  recounts,
  type TopicCounts,
  topicExamples,
} from "./schema.ts";
import { type Story, storiesOf } from "./stories.ts";

const BATCH = 200;
/** How long a reader waits for the latest mail to be counted, in milliseconds. The rest is done in the background. */
export const PATIENCE = { page: 30, file: 10_000 };

/**
 * Ids grow with time, so what is new is found by walking them, at no cost to the mail's own path. Another process can
 * commit a lower id late; a second walk follows a minute behind for those.
 */
const WALKS = Object.entries({ messages, runs }).flatMap(([name, table]) => [
  { name, table, lag: -SECOND },
  { name: `late ${name}`, table, lag: MINUTE },
]);

/** Brings the daily sums up to date, for about `budget` milliseconds. Returns whether it caught up. */
export async function rollUp(store: Store, budget: number): Promise<boolean> {
  await recountForNewHours(store);
  const began = Date.now();
  do {
    // Looking first spares an idle installation its write lock.
    if ((await changesSince(store, began, 1)).none) return true;
    if (await store.transaction(() => countBatch(store, began), DERIVED_ROWS_LOCK)) return true;
  } while (Date.now() - began < budget);
  return false;
}

async function changesSince(store: Store, began: number, most: number) {
  const cursors = new Map((await store.db.select().from(countingCursors)).map(({ name, after }) => [name, after]));
  const moved: (typeof countingCursors.$inferSelect)[] = [];
  const changed = new Set<string>();
  let full = false;
  for (const { name, table, lag } of WALKS) {
    if (changed.size >= most) break;
    const rows = await store.db
      .select({ id: table.id, conversationId: table.conversationId, counted: countedConversations.newest })
      .from(table)
      .leftJoin(countedConversations, eq(countedConversations.conversationId, table.conversationId))
      .where(and(gt(table.id, cursors.get(name) ?? ""), lt(table.id, firstIdAt(began - lag))))
      .orderBy(table.id)
      .limit(most);
    for (const { id, conversationId, counted } of rows) if (id > (counted ?? "")) changed.add(conversationId);
    const last = rows.at(-1);
    if (last) moved.push({ name, after: last.id });
    full ||= rows.length === most;
  }
  const due = await store.db.select().from(recounts).where(lt(recounts.dueAt, began)).limit(most);
  const last = !full && changed.size < most && due.length < most;
  for (const { conversationId } of due) changed.add(conversationId);
  return { changed: [...changed], moved, due, last, none: moved.length === 0 && due.length === 0 };
}

/** Returns whether it was the last. */
async function countBatch(store: Store, began: number): Promise<boolean> {
  const { changed, moved, due, last } = await changesSince(store, began, BATCH);
  const done = due.map(({ id }) => id);
  await store.db.delete(recounts).where(among(recounts.id, done));
  await countAgain(store, changed);
  for (const cursor of moved)
    await store.db
      .insert(countingCursors)
      .values(cursor)
      .onConflictDoUpdate({ target: countingCursors.name, set: cursor });
  return last;
}

async function countAgain(store: Store, ids: string[]) {
  if (ids.length === 0) return;
  const all = await storiesOf(store, ids);
  const stories = Map.groupBy(all, (story) => story.mailboxId);
  const versions = await versionsIn(store, all);
  await store.db.delete(topicExamples).where(among(topicExamples.conversationId, ids));
  const earlier = await store.db
    .delete(countedConversations)
    .where(among(countedConversations.conversationId, ids))
    .returning();
  const before = new Map(earlier.map((one) => [one.conversationId, one]));
  const now = Date.now();
  for (const mailbox of await store.db
    .select()
    .from(mailboxes)
    .where(among(mailboxes.id, [...stories.keys()]))) {
    const own = stories.get(mailbox.id) ?? [];
    const calendar = await calendarOf(mailbox.settings);
    const counted = own.map((story) => ({
      conversationId: story.id,
      newest: [...story.messages, ...story.runs].reduce((newest, { id }) => (id > newest ? id : newest), ""),
      days: countTeam(countStory(story, mailbox.settings.timeZone), story, { calendar, versions, now }),
      topics: countTopics(story, mailbox.settings.timeZone, versions),
    }));
    const difference = new Map<string, Sums>();
    for (const one of counted) {
      addToDifference(difference, one, 1);
      addToDifference(difference, before.get(one.conversationId), -1);
    }
    await addToDays(store, mailbox.id, difference);
    await store.insertAll(countedConversations, counted);
    await store.insertAll(topicExamples, counted.flatMap(examplesIn));
    await store.insertAll(
      recounts,
      own.flatMap((story) => {
        const dueAt = Math.min(recountTime(story, now) ?? Infinity, overdueTime(story, now) ?? Infinity);
        return dueAt === Infinity ? [] : { id: newId(), conversationId: story.id, dueAt };
      }),
    );
  }
}

/** Takes out of the sums what a conversation added, when its mail is to be counted in another. Hold `DERIVED_ROWS_LOCK`. */
export async function uncount(store: Store, { id, mailboxId }: { id: string; mailboxId: string }): Promise<void> {
  const [counted] = await store.db
    .delete(countedConversations)
    .where(eq(countedConversations.conversationId, id))
    .returning();
  const difference = new Map<string, Sums>();
  addToDifference(difference, counted, -1);
  await addToDays(store, mailboxId, difference);
}

async function versionsIn(store: Store, stories: Story[]): Promise<Versions> {
  const ids = new Set(stories.flatMap((story) => story.runs.map(({ flowVersionId }) => flowVersionId)));
  const found = await store.db
    .select()
    .from(flowVersions)
    .where(among(flowVersions.id, [...ids]));
  return new Map(found.map(({ id, definition }) => [id, outlinesOf(expanded(definition))]));
}

type Counted = typeof countedConversations.$inferSelect;
type Sums = { counts: Counts; topics: TopicCounts };

function addToDifference(difference: Map<string, Sums>, counted: Counted | undefined, sign: number) {
  for (const [day, counts] of Object.entries(counted?.days ?? {})) {
    const sums = difference.get(day) ?? { counts: {}, topics: {} };
    addCounts(sums.counts, counts, sign);
    addTopicCounts(sums.topics, counted?.topics?.[day], sign);
    difference.set(day, sums);
  }
}

function examplesIn({ conversationId, topics }: Counted) {
  return Object.entries(topics ?? {}).flatMap(([day, ofDay]) =>
    Object.entries(ofDay).flatMap(([topic, counts]) =>
      Object.keys(counts).flatMap((mark) => (isMark(mark) ? { conversationId, topic, mark, day } : [])),
    ),
  );
}

async function addToDays(store: Store, mailboxId: string, difference: Map<string, Sums>) {
  const stored = await store.db
    .delete(dailyCounts)
    .where(and(eq(dailyCounts.mailboxId, mailboxId), among(dailyCounts.day, [...difference.keys()])))
    .returning();
  for (const { day, counts, topics } of stored) {
    addCounts(difference.get(day)?.counts ?? {}, counts);
    addTopicCounts(difference.get(day)?.topics ?? {}, topics);
  }
  await store.insertAll(
    dailyCounts,
    [...difference].map(([day, sums]) => ({ mailboxId, day, ...sums })),
  );
}
