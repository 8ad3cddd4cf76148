// The IMAP side alone, against a private Dovecot: fetching a backlog, asking before a send, and filing Sent copies.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createConfig } from "../lib/base/config.ts";
import { newId } from "../lib/base/id.ts";
import { messages } from "../lib/db/schema/conversations.ts";
import { mailboxTasks } from "../lib/db/schema/runs.ts";
import { openStore } from "../lib/db/store.ts";
import { parseMail } from "../lib/mail/parse.ts";
import { saveEnvironmentMailbox } from "../lib/mailbox/environment.ts";
import { watchMailbox } from "../lib/mailbox/watch.ts";
import { startDovecot } from "../test/support/dovecot.ts";
import { mailFrom, OUR_ADDRESS } from "../test/support/mail.ts";

const MAILS = 2000;
const ASKINGS = 500;
const text = "A line of an ordinary mail, about as long as lines are.\n".repeat(60);

const imap = await startDovecot({ fsync: true });
const folder = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const env = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: "smtp://127.0.0.1:1" };
const store = await openStore(
  createConfig(folder, "http://127.0.0.1", {
    ...env,
    SORTROOM_IMAP_URL: env.SORTROOM_IMAP_URL.replace(/\d+$/, imap.serverPort),
  }),
);
const mailbox = await saveEnvironmentMailbox(store);
if (!mailbox) throw new Error("The environment names no mailbox.");
const watcher = watchMailbox(store, mailbox, (_mails, saveCursor) => saveCursor());
await watcher.catchUp();

const rows: Record<string, object> = {};
async function measure(name: string, count: number, work: () => Promise<unknown>) {
  const [started, used] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(used);
  const each = (milliseconds: number) => Number((milliseconds / count).toFixed(3));
  rows[name] = { count, "ms each": each(performance.now() - started), "CPU ms each": each((user + system) / 1000) };
}

const sent = Array.from({ length: MAILS }, () => mailFrom({ text }));
const mail = await parseMail(mailFrom(), { ours: [] });
const common = {
  mailboxId: mailbox.id,
  conversationId: "",
  direction: "out" as const,
  copyIn: "",
  address: "",
  from: "",
  subject: "",
  history: false,
  mail,
};
const copies = sent.map((source) => ({
  ...common,
  id: newId(),
  fingerprint: newId(),
  messageId: source.messageId,
  receivedAt: Date.now(),
  source,
}));
await store.insertAll(messages, copies);
await measure("file a Sent copy", MAILS, async () => {
  await store.insertAll(
    mailboxTasks,
    copies.map(({ id }) => ({ id, mailboxId: mailbox.id, messageId: id, action: { type: "file-sent" as const } })),
  );
  await store.publish("mailbox-tasks", mailbox.id);
  while ((await store.db.select().from(mailboxTasks).limit(1)).length > 0) await sleep(50);
});
await watcher.catchUp();

const program = await imap.client();
await program.mailboxOpen("Sent");
await program.messageCopy("1:*", "INBOX");
await measure("fetch a mail of a backlog", MAILS, watcher.catchUp);
await measure("ask for news before a send", ASKINGS, async () => {
  for (let asked = 0; asked < ASKINGS; asked++) await watcher.catchUp();
});
console.table(rows);

await watcher.stop();
await Promise.all([store.close(), imap.stop()]);
rmSync(folder, { recursive: true });
