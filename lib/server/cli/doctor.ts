import { access, constants, statfs } from "node:fs/promises";
import { styleText } from "node:util";
import pLimit from "p-limit";
import { smtpAccountOf } from "#core/mailboxes/accounts.ts";
import { connectMailbox, select } from "#core/mailboxes/imap.ts";
import { realMailboxes } from "#core/mailboxes/real-mailboxes.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { isPaused } from "#core/outbox/pause.ts";
import { verifySmtp } from "#core/outbox/smtp.ts";
import { isSortroomError, messageOf } from "#platform/base/errors.ts";
import { SECOND } from "#platform/base/time.ts";
import { requireUndamaged } from "#platform/db/damage.ts";
import { dialect } from "#platform/db/dialect.ts";
import type { Store } from "#platform/db/store.ts";
import { modelOf } from "#platform/models/models.ts";
import { probeAnswer, probeTools } from "#platform/models/probe.ts";
import { openInstallation, requireSharedSecret, unusable } from "./installation.ts";
import { printable } from "./terminal.ts";

/** A check says what it found, or throws what is wrong and what to do. */
type Check = [name: string, run: () => Promise<string | { note: string }>];

const MEGABYTE = 1e6;
const LEAST_FREE = 500 * MEGABYTE;

/** Safe beside a running app: it reads no mail, sends nothing, and makes three small model calls. */
export async function doctor(options: { data: string }) {
  const store = await openInstallation(options.data).catch((error) => {
    report("FAIL", "Database", messageOf(error));
    return process.exit(1);
  });
  const connected = await realMailboxes(store);
  const checks: Check[] = [
    ["Database", () => checkDatabase(store)],
    ["Disk", () => checkDisk(store.config.dataDir)],
    ...connected.flatMap((mailbox) => mailboxChecks(store, mailbox)),
    ["Sending", () => checkSending(store, connected)],
    ["Model", () => checkModel(store)],
  ];
  const limit = pLimit(8);
  const running = checks.map(([name, run]) => ({
    name,
    found: limit(run).catch((error) => ({ fault: messageOf(error) })),
  }));
  let failed = false;
  for (const { name, found } of running) {
    const result = await found;
    if (typeof result === "string") report("ok", name, result);
    else if ("note" in result) report("note", name, result.note);
    else {
      report("FAIL", name, result.fault);
      failed = true;
    }
  }
  await store.close();
  process.exit(failed ? 1 : 0);
}

async function checkDatabase(store: Store) {
  await requireUndamaged(store).catch(unusable(store.config.dataDir));
  await requireSharedSecret(store);
  return dialect === "sqlite" ? "SQLite, no damage found." : "PostgreSQL answers.";
}

async function checkDisk(dataDir: string) {
  await access(dataDir, constants.W_OK);
  const { bavail, bsize } = await statfs(dataDir);
  const free = `${Math.floor((bavail * bsize) / MEGABYTE).toLocaleString("en")} MB free in ${dataDir}.`;
  if (bavail * bsize < LEAST_FREE) throw new Error(`Only ${free} Make room: on a full disk no mail can be stored.`);
  return free;
}

function mailboxChecks(store: Store, mailbox: Mailbox): Check[] {
  async function imap() {
    const client = await connectMailbox(store, mailbox.id);
    await select(client, "INBOX").finally(() => client.close());
    if (mailbox.problem) return { note: `Signed in now, but the last sync failed: ${mailbox.problem.message}` };
    return `Signed in. Last sync: ${mailbox.lastSyncAt ? new Date(mailbox.lastSyncAt).toISOString() : "never"}.`;
  }
  async function smtp() {
    await verifySmtp(await smtpAccountOf(store, mailbox));
    return "Signed in.";
  }
  return [
    [`IMAP ${mailbox.address}`, imap],
    [`SMTP ${mailbox.address}`, smtp],
  ];
}

async function checkSending(store: Store, connected: Mailbox[]) {
  if (connected.length === 0) return { note: "No mailbox is connected yet." };
  const ids = connected.map(({ id }) => id);
  return (await isPaused(store, ids)) ? { note: "Paused. Resume it in the inbox." } : "On.";
}

async function checkModel(store: Store) {
  const model = await modelOf(store);
  if (!model) return { note: "None is set, so steps that need one go to a person." };
  await probeAnswer(model, 30 * SECOND);
  try {
    await probeTools(model, 30 * SECOND);
  } catch (error) {
    // A flow with no agent needs no tools.
    if (isSortroomError(error) && error.problem.code === "model-no-tools") return { note: messageOf(error) };
    throw error;
  }
  return `${model.name} answers and calls tools.`;
}

function report(verdict: "ok" | "note" | "FAIL", name: string, text: string) {
  const colour = ({ ok: "green", note: "yellow", FAIL: "red" } as const)[verdict];
  console.log(`${styleText(colour, verdict.padEnd(4))}  ${printable(`${name}: ${text}`)}`);
}
