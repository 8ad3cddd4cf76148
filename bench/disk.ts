// Work that grows with what is stored: npm run bench -- disk [retention MAILS KILOBYTES | table ROWS | totals MAILS]
// Set DATABASE_URL to an empty database to measure PostgreSQL, one case at a time.
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import Database from "better-sqlite3";
import { eq } from "drizzle-orm";
import { readArrivals } from "#core/conversations/arrival.ts";
import { ingest } from "#core/conversations/ingest.ts";
import { indexMessages } from "#core/conversations/message-search.ts";
import { conversations, messages } from "#core/conversations/schema.ts";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import { finishRemoval } from "#core/mailboxes/remove.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { SCOPES } from "#core/operations/actor.ts";
import { drafts } from "#core/outbox/schema.ts";
import { eraseCorrespondent } from "#features/privacy/erasure/erase.ts";
import { putAway } from "#features/privacy/erasure/mention-index.ts";
import { dataPolicy } from "#features/privacy/policy.ts";
import { applyRetention } from "#features/privacy/retention.ts";
import { createConfig } from "#platform/base/config.ts";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { FORMAT_TABLE } from "#platform/db/migrations.ts";
import { openStore, type Store } from "#platform/db/store.ts";
import { metricsResponse } from "#server/http/metrics.ts";
import { perform } from "#server/operations/perform.ts";
import { mailFrom } from "../test/support/mail.ts";
import { workbook } from "../test/support/workbook.ts";
import { measure } from "./stalls.ts";
import { setUpShop, storeMails } from "./stored-mail.ts";

type Step = (name: string, work: () => Promise<unknown>) => Promise<void>;

const actor = { kind: "person" as const, id: "bench", name: "Bench", userId: null, scopes: SCOPES, mailboxIds: null };
const ENVIRONMENT = {
  DATABASE_URL: process.env.DATABASE_URL,
  SORTROOM_ADDRESS: "support@shop.example",
  // No worker runs, so nothing connects.
  SORTROOM_IMAP_URL: "imap://support:secret@127.0.0.1:1",
  SORTROOM_SMTP_URL: "smtp://127.0.0.1:1",
};

/** A year of settled mail, of which the older five sixths expire. */
async function retention(store: Store, step: Step, mails = 6000, kilobytes = 200) {
  await setUpShop(store);
  await storeMails(store, mails);
  const source = randomBytes(kilobytes * 1024);
  for (const { id } of await store.db.select({ id: messages.id }).from(messages).orderBy(messages.receivedAt))
    if (kilobytes > 0) await store.db.update(messages).set({ source }).where(eq(messages.id, id));
  await store.db.update(conversations).set({ place: "done" });
  await dataPolicy.set(store, { ...(await dataPolicy.get(store)), keepMailDays: 61 });
  await step("stored", async () => {});
  await step("first start on a file of format 1", async () => store.driver.space?.prepare());
  await step("retention", () => applyRetention(store));
  await step("giving back", async () => store.driver.space?.giveBack(Number.POSITIVE_INFINITY));
}

async function table(store: Store, step: Step, rows = 200_000) {
  const order = (at: number, status: string) => [1_000_000 + at, `c${at}@example.com`, status, (at % 9000) / 10];
  const [first, second] = ["packed", "shipped"].map((status) =>
    workbook({
      Orders: [["order", "email", "status", "total"], ...Array.from({ length: rows }, (_, at) => order(at, status))],
    }),
  );
  const send = (name: string, input: object, file = first) =>
    perform(name, input, { store, actor, upload: ReadableStream.from([Buffer.from(file ?? [])]) });
  await step("preview", () => send("previewTable", {}));
  await step("store, by address", () => send("saveTable", { name: "orders", addressColumn: "email" }));
  const [{ id = "" } = {}] = (await perform("listTables", {}, { store, actor })).items;
  await step("replace, as public", () => send("saveTable", { id, name: "orders", public: true }, second));
  await step("delete", () => perform("deleteTable", { id }, { store, actor }));
}

/** All of the mail is settled, and four in ten had a reply. */
async function totals(store: Store, step: Step, mails = 20_000) {
  await setUpShop(store);
  await step("store the mail", () => storeMails(store, mails));
  await store.db.update(drafts).set({ status: "sent" });
  await store.db.update(conversations).set({ place: "done" });
  const small = await addSmallMailbox(store);
  await indexMessages(store, Number.POSITIVE_INFINITY);
  await step("pack, and index addresses", () => putAway(store, Number.POSITIVE_INFINITY));
  if (dialect === "postgres") await store.driver.execute("vacuum analyze");
  const call = (name: string, input = {}) => perform(name, input, { store, actor });
  const reads = {
    messages: () => call("listMessages"),
    drafts: () => call("listDrafts"),
    "sent drafts": () => call("listDrafts", { status: "sent" }),
    "/metrics": () => metricsResponse(store, actor),
  };
  for (const [name, read] of Object.entries(reads)) {
    await read();
    await step(`${name}, 20 times`, async () => {
      for (let time = 0; time < 20; time++) await read().then(() => setImmediate());
    });
  }
  await step("erase a customer", () => eraseCorrespondent(store, "customer7@example.com"));
  await step("erase another", () => eraseCorrespondent(store, "customer8@example.com"));
  await step("remove a mailbox of 50 mails", () => call("removeMailbox", { id: small }));
  const [{ id = "" } = {}] = await store.db
    .update(mailboxes)
    .set({ source: "browser" })
    .returning({ id: mailboxes.id });
  await step("remove the large one: the answer", () => call("removeMailbox", { id }));
  await step("and the rest", () => finishRemoval(store, id));
}

async function addSmallMailbox(store: Store): Promise<string> {
  const mailbox = newMailbox("sales@shop.example");
  await store.insertAll(mailboxes, [mailbox]);
  const how = { direction: "in", history: true, receivedAt: Date.now(), location: null } as const;
  const mails = Array.from({ length: 50 }, (_, at) => ({
    ...how,
    source: mailFrom({ from: `buyer${at}@example.com` }),
  }));
  await ingest(store, mailbox.id, await readArrivals(mailbox, mails), async () => ({}));
  return mailbox.id;
}

const CASES = { retention, table, totals };
const [only, ...sizes] = process.argv.slice(2);

for (const [name, run] of Object.entries(CASES).filter(([name]) => !only || name === only)) {
  const dataDir = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
  // A file that has a table already keeps the layout that format 1 had.
  if (name === "retention" && dialect === "sqlite")
    new Database(join(dataDir, DATABASE_FILE)).exec(FORMAT_TABLE).close();
  const store = await openStore(createConfig(dataDir, "http://127.0.0.1", ENVIRONMENT));
  const results: Record<string, object> = {};
  const step: Step = async (name, work) => {
    results[name] = { ...(await measure(work)), "MB after": Math.round((await bytesOf(store)) / 1e6) };
  };
  await run(store, step, ...sizes.map(Number));
  console.log(`${name} on ${dialect}`);
  console.table(results);
  await store.close();
  rmSync(dataDir, { recursive: true });
}

async function bytesOf({ config, driver }: Store): Promise<number> {
  if (dialect === "postgres") return Number(await driver.execute("select pg_database_size(current_database())"));
  return readdirSync(config.dataDir).reduce((sum, name) => sum + statSync(join(config.dataDir, name)).size, 0);
}
