import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { indexMessages } from "#core/conversations/message-search.ts";
import { unindexedMessages } from "#core/conversations/schema.ts";
import { writeBackup } from "#platform/db/backup/write.ts";
import { startApp } from "../support/app.ts";
import { mailFrom } from "../support/mail.ts";

test("a large mail and its file come back whole, also from a backup", async () => {
  const file = randomBytes(4 * 2 ** 20);
  const text = `--b\n\nThe scan.\n--b\nContent-Type: image/tiff\nContent-Transfer-Encoding: base64\n\n${file.toString("base64")}\n--b--`;
  const source = mailFrom({ text, headers: { "Content-Type": "multipart/mixed; boundary=b" } });
  const app = await startApp();
  await app.receive(source);
  const [{ id }] = (await app.call("listMessages", {})).items;
  const backup = join(app.dataDir, "large.backup");
  await writeBackup(app.store.config, backup, { compressed: true });
  for (const { call } of [app, await startApp({ backup })]) {
    expect(source.equals((await call("getMessageSource", { id })).download.content)).toBe(true);
    expect(file.equals((await call("getAttachment", { id, position: 0 })).download.content)).toBe(true);
  }
});

test("mail that is too long to be read whole says so, and is indexed a few at a time", async () => {
  const app = await startApp();
  const text = "A line of a log that somebody has pasted into the mail.\n".repeat(10_000);
  await app.receive(["a", "b", "c"].map((name) => ({ from: `${name}@example.com`, text })));
  const [{ id }] = await app.conversations();
  expect((await app.call("getConversation", { id })).messages).toMatchObject([{ cut: true, clipped: true }]);
  expect(await indexMessages(app.store, Number.POSITIVE_INFINITY)).toBe(true);
  expect(await app.store.db.$count(unindexedMessages)).toBe(0);
});
