import { and, eq, isNull, lte, or, type SQL, sql } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { messages } from "#core/conversations/schema.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { changeMessages } from "./actions.ts";
import { detailOf, isBusy, isRefusal } from "./problems.ts";
import type { Mailbox } from "./schema.ts";
import { fileSentUntil, sentFiler } from "./sent-copies.ts";
import type { InTurn } from "./writer.ts";

export type Task = Awaited<ReturnType<typeof nextChanges>>[number];

/** How many tasks a round takes on. Sent copies are whole mails, and changes only numbers. */
const BATCH = { copies: 50, changes: 1000 };
/** The most mails in one command, which bounds how long the server works on it, and so how long a reply waits. */
const SET = 100;
/** A task that has failed this often goes alone, since its mail may be what breaks the connection. */
const ATTEMPTS_IN_A_SET = 3;
/** With the back-off between rounds, about five minutes. */
const ATTEMPTS = 12;
const ATTEMPTS_WHEN_REFUSED = 3;

const firstTask = prepared((db) =>
  db
    .select({ id: mailboxTasks.id })
    .from(mailboxTasks)
    .where(eq(mailboxTasks.mailboxId, sql.placeholder("mailboxId")))
    .limit(1),
);

/** Counts those that are not due yet. */
export async function hasTasks(store: Store, mailboxId: string): Promise<boolean> {
  return (await firstTask(store, { mailboxId })).length > 0;
}

/** Works off the oldest tasks. Each is safe to repeat after a crash. Returns whether more may be waiting. */
export async function workTasks(store: Store, mailbox: Mailbox, inTurn: InTurn): Promise<boolean> {
  const filedUntil = await fileSentUntil(store, mailbox.id);
  const changes = await nextChanges(store, { mailboxId: mailbox.id });
  const copies = await nextCopies(store, { mailboxId: mailbox.id, filedUntil });
  const fileSent = sentFiler(store, mailbox, copies);
  const done: Task[] = [];
  /** The mails whose later tasks must wait for one that is to be tried again. */
  const waiting = new Set<string>();
  let refused: unknown;

  async function work(set: [Task, ...Task[]]): Promise<void> {
    const [{ action, conversationId }] = set;
    try {
      // A message that was erased takes its tasks with it.
      if (conversationId !== null) {
        await inTurn(async (openDesk) =>
          action.type === "file-sent" ? fileSent(openDesk, set[0]) : changeMessages(await openDesk(), set, action),
        );
      }
      done.push(...set);
    } catch (error) {
      if (isRefusal(error) && !isBusy(error) && set.length > 1) {
        // The server does not say which mail it minds.
        for (const half of inSets(set, Math.ceil(set.length / 2))) await work(half);
        return;
      }
      const left = await countFailure(store, mailbox, set, error);
      if (left.length === 0) return;
      if (!isRefusal(error)) throw error;
      // One refusal must not hold up the other mails.
      refused = error;
      for (const { rowId } of left) waiting.add(rowId);
    }
  }

  try {
    for (const copy of copies) await work([copy]);
    for (const alike of inOrder(changes)) {
      const ready = alike.filter(({ rowId }) => !waiting.has(rowId));
      for (const set of inSets(ready, SET)) await work(set);
    }
  } finally {
    if (done.length > 0) await store.db.delete(mailboxTasks).where(among(mailboxTasks.id, done));
  }
  if (refused) throw refused;
  return changes.length === BATCH.changes || copies.length === BATCH.copies;
}

/** Groups the tasks that do the same: every mail's first, then every mail's second, so that each keeps its order. */
function* inOrder(tasks: Task[]): Generator<Task[]> {
  const kindOf = ({ id, action, attempts }: Task) => (attempts < ATTEMPTS_IN_A_SET ? JSON.stringify(action) : id);
  let byMail = [...Map.groupBy(tasks, ({ rowId }) => rowId).values()];
  for (; byMail.length > 0; byMail = byMail.filter((rest) => rest.length > 0)) {
    const firsts = byMail.flatMap((rest) => rest.shift() ?? []);
    yield* Map.groupBy(firsts, kindOf).values();
  }
}

function* inSets(tasks: Task[], size: number): Generator<[Task, ...Task[]]> {
  for (const [at, first] of tasks.entries()) if (at % size === 0) yield [first, ...tasks.slice(at + 1, at + size)];
}

const nextChanges = oldestTasks(eq(messages.direction, "in"), BATCH.changes);
const nextCopies = oldestTasks(
  or(isNull(messages.id), and(eq(messages.direction, "out"), lte(messages.receivedAt, sql.placeholder("filedUntil")))),
  BATCH.copies,
);

function oldestTasks(isDue: SQL | undefined, most: number) {
  return prepared((db) =>
    db
      .select({
        id: mailboxTasks.id,
        action: mailboxTasks.action,
        attempts: mailboxTasks.attempts,
        rowId: mailboxTasks.messageId,
        conversationId: messages.conversationId,
        messageId: messages.messageId,
        receivedAt: messages.receivedAt,
      })
      .from(mailboxTasks)
      .leftJoin(messages, eq(messages.id, mailboxTasks.messageId))
      .where(and(eq(mailboxTasks.mailboxId, sql.placeholder("mailboxId")), isDue))
      .orderBy(mailboxTasks.id)
      .limit(most),
  );
}

/**
 * Gives up the tasks that have failed too often, and returns the others.
 * A connection that cannot be made is no fault of theirs, and does not count as an attempt.
 */
async function countFailure(store: Store, mailbox: Mailbox, tasks: Task[], error: unknown): Promise<Task[]> {
  const final = isSortroomError(error) && error.kind === "invalid";
  if (isSortroomError(error) && !final) return tasks;
  const allowed = isRefusal(error) && !isBusy(error) ? ATTEMPTS_WHEN_REFUSED : ATTEMPTS;
  const left = tasks.filter(({ attempts }) => !final && attempts + 1 < allowed);
  await store.transaction(async () => {
    for (const task of tasks) {
      const thisTask = eq(mailboxTasks.id, task.id);
      if (left.includes(task)) {
        await store.db
          .update(mailboxTasks)
          .set({ attempts: task.attempts + 1 })
          .where(thisTask);
        continue;
      }
      await store.db.delete(mailboxTasks).where(thisTask);
      const problem = final ? error.problem : refusal(task, detailOf(error));
      const target = { mailboxId: mailbox.id, conversationId: task.conversationId ?? "" };
      await applyEvent(store, target, { type: "minor-problem-found", problem });
    }
  }, mailbox.id);
  return left;
}

function refusal({ action }: Task, detail: string): Problem {
  if (action.type === "file-sent") {
    return {
      code: "sent-copy-refused",
      message: `The reply was sent, but the mail server would not keep a copy in Sent: ${detail}`,
      remedy:
        "Do not send it again. Check that the mailbox is not full, and its Sent folder under Settings, Mailboxes.",
      values: { detail },
    };
  }
  const change = { label: "label", move: "move", archive: "archive", "mark-read": "mark as read" }[action.type];
  return {
    code: "change-refused",
    message: `The mail server would not ${change} this mail: ${detail}`,
    remedy: "Do it in your mail program, and check the folder's name and that the mailbox is not full.",
    values: { change: action.type.replace("-", ""), detail },
  };
}
