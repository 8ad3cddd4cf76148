import { expect, test } from "vitest";
import { messages } from "#core/conversations/schema.ts";
import { mailboxTasks } from "#core/runs/schema.ts";
import { flowOf, startApp } from "../support/app.ts";

const FILING = {
  tag: { kind: "label", label: "Done", next: "read" },
  read: { kind: "mark-read", next: "file" },
  file: { kind: "move", folder: "Archive" },
};

/** For each received mail, oldest first, what is to be done with it on the server. */
async function changesOf({ store: { db } }) {
  const tasks = await db.select().from(mailboxTasks).orderBy(mailboxTasks.id);
  const received = (await db.select().from(messages).orderBy(messages.id)).filter(
    ({ direction }) => direction === "in",
  );
  return received.map(({ id }) => tasks.filter(({ messageId }) => messageId === id).map(({ action }) => action.type));
}

test("what follows a wait is done to the first mail as well as to the answer", async () => {
  const app = await startApp({
    flow: flowOf({
      ask: { kind: "reply", template: "Which order?", send: "automatic", next: "wait" },
      wait: { kind: "wait", amount: 3, answered: "tag" },
      ...FILING,
    }),
  });
  const first = await app.receive({});
  await app.settle();
  await app.restart();
  await app.receive({ text: "2026001", inReplyTo: first.messageId });
  const all = ["label", "mark-read", "move"];
  expect(await changesOf(app)).toEqual([all, all]);
});

test("a new run leaves alone the mail that an earlier one has settled", async () => {
  const app = await startApp({ flow: flowOf({ file: { ...FILING.file, next: "end" }, end: { kind: "close" } }) });
  const first = await app.receive({});
  await app.receive({ text: "One more thing", inReplyTo: first.messageId });
  expect(await changesOf(app)).toEqual([["move"], ["move"]]);
});
