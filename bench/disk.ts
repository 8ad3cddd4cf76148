// Work that grows with what is stored: npm run bench -- disk [retention MAILS KILOBYTES | table ROWS]
// Set DATABASE_URL to an empty database to measure PostgreSQL, one case at a time.
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { eq } from "drizzle-orm";
import { conversations, messages } from "#core/conversations/schema.ts";
import { SCOPES } from "#core/operations/actor.ts";
import { dataPolicy } from "#features/privacy/policy.ts";
import { applyRetention } from "#features/privacy/retention.ts";
import { createConfig } from "#platform/base/config.ts";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { FORMAT_TABLE } from "#platform/db/migrations.ts";
import { openStore, type Store } from "#platform/db/store.ts";
import { perform } from "#server/operations/perform.ts";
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

const CASES = { retention, table };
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
