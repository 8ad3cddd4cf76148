import { and, eq, isNull, lte, or, sql } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { messages } from "#core/conversations/schema.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { changeMessage } from "./actions.ts";
import { detailOf, isBusy, isRefusal } from "./problems.ts";
import type { Mailbox } from "./schema.ts";
import { fileSentUntil, sentFiler } from "./sent-copies.ts";
import type { OpenDesk } from "./writer.ts";

export type Task = Awaited<ReturnType<typeof nextTasks>>[number];

const BATCH = 50;
/** With the back-off between rounds, about five minutes. */
const ATTEMPTS = 12;
const ATTEMPTS_WHEN_REFUSED = 3;

/** Works off the oldest tasks. Each is safe to repeat after a crash. Returns whether more may be waiting. */
export async function workTasks(store: Store, mailbox: Mailbox, openDesk: OpenDesk): Promise<boolean> {
  const tasks = await nextTasks(store, mailbox);
  const fileSent = sentFiler(store, mailbox, openDesk, tasks);
  const done: string[] = [];
  let refused: unknown;
  try {
    for (const task of tasks) {
      const { action } = task;
      try {
        // A message that was erased takes its tasks with it.
        if (task.conversationId !== null) {
          await (action.type === "file-sent" ? fileSent(task) : changeMessage(await openDesk(), task, action));
        }
        done.push(task.id);
      } catch (error) {
        if (await givesUp(store, mailbox, task, error)) continue;
        if (!isRefusal(error)) throw error;
        // One refusal must not hold up the other tasks.
        refused = error;
      }
    }
  } finally {
    if (done.length > 0) await store.db.delete(mailboxTasks).where(among(mailboxTasks.id, done));
  }
  if (refused) throw refused;
  return tasks.length === BATCH;
}

async function nextTasks(store: Store, mailbox: Mailbox) {
  const isDue = or(
    isNull(messages.id),
    eq(messages.direction, "in"),
    lte(messages.receivedAt, await fileSentUntil(store, mailbox.id)),
  );
  return store.db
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
    .where(and(eq(mailboxTasks.mailboxId, mailbox.id), isDue))
    .orderBy(mailboxTasks.id)
    .limit(BATCH);
}

/** A connection that cannot be made is no fault of the task's, and does not count as an attempt. */
async function givesUp(store: Store, mailbox: Mailbox, task: Task, error: unknown): Promise<boolean> {
  const final = isSortroomError(error) && error.kind === "invalid";
  if (isSortroomError(error) && !final) return false;
  const allowed = isRefusal(error) && !isBusy(error) ? ATTEMPTS_WHEN_REFUSED : ATTEMPTS;
  const thisTask = eq(mailboxTasks.id, task.id);
  if (!final && task.attempts + 1 < allowed) {
    await store.db
      .update(mailboxTasks)
      .set({ attempts: sql`${mailboxTasks.attempts} + 1` })
      .where(thisTask);
    return false;
  }
  const problem = final ? error.problem : refusal(task, detailOf(error));
  await store.transaction(async () => {
    await store.db.delete(mailboxTasks).where(thisTask);
    const target = { mailboxId: mailbox.id, conversationId: task.conversationId ?? "" };
    await applyEvent(store, target, { type: "minor-problem-found", problem });
  }, mailbox.id);
  return true;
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
