// Where the bytes are, once small mail has been answered: npm run bench -- bytes [FOLDER OF MAILS [COUNT [whole]]]
// With `whole` the mails keep their own headers, and must be such as get a reply.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { indexMessages } from "#core/conversations/message-search.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { putAway } from "#features/privacy/erasure/mention-index.ts";
import { rollUp } from "#features/reports/roll-up.ts";
import { createConfig } from "#platform/base/config.ts";
import { writeBackup } from "#platform/db/backup/write.ts";
import { DATABASE_FILE } from "#platform/db/dialect.ts";
import { openStore } from "#platform/db/store.ts";
import { applyEnvironment } from "#server/worker/environment.ts";
import { startWorker } from "#server/worker/worker.ts";
import { startDovecot } from "../test/support/dovecot.ts";
import { mailFrom } from "../test/support/mail.ts";
import { startSink } from "./sink.ts";
import { environmentFor, holdBack, round, until } from "./stage.ts";

const [folder, count = 1000, whole] = process.argv.slice(2);
const MAILS = Number(count);
const STORY = "I ordered it some weeks ago, and can send photographs if they are of use.\n".repeat(30);
const FLOW = {
  format: 1,
  name: "Bytes",
  start: "answer",
  steps: { answer: { kind: "reply", template: "Thank you, we have your mail.", send: "automatic" } },
};

/** Only its text is kept, under an invented sender, since mail from a list would get no reply. */
const textOf = (path: string) => readFileSync(path, "utf8").replace(/^.*?\r?\n\r?\n/s, "");
const files = folder ? readdirSync(folder).map((name) => join(folder, name)) : Array(MAILS).fill(undefined);
const mails = files
  .slice(0, MAILS)
  .map((path, at) =>
    whole
      ? readFileSync(path)
      : mailFrom({ from: `Customer ${at} <c${at}@example.com>`, text: path ? textOf(path) : STORY }),
  );
const received = mails.reduce((sum, mail) => sum + mail.length, 0);

const [imap, sink] = await Promise.all([startDovecot(), startSink()]);
const dataDir = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const config = createConfig(dataDir, "http://127.0.0.1", { ...environmentFor(imap, sink), SORTROOM_ENCODER: "off" });
const store = await openStore(config);
const { execute } = store.driver;
const number = async (query: string) => Number((await execute(query))[0]?.[0]);
await applyEnvironment(store, readFlow(Buffer.from(JSON.stringify(FLOW))));
const worker = await startWorker(store);
await until(async () => (await number("select count(*) from folders")) > 0);
await (await holdBack(imap, mails))();
const unsettled = "select count(*) from drafts where status in ('approved', 'sending')";
await until(
  async () => (await number("select count(*) from runs")) >= mails.length * 0.95 && !(await number(unsettled)),
  1000,
);
await worker.stop();
await indexMessages(store, Number.POSITIVE_INFINITY);
await rollUp(store, Number.POSITIVE_INFINITY);
const cpu = process.cpuUsage();
await putAway(store, Number.POSITIVE_INFINITY);
const { user, system } = process.cpuUsage(cpu);
await store.driver.space?.giveBack(Number.POSITIVE_INFINITY);

const sizes: Record<string, number> = {};
for (const [direction, bytes] of await execute(
  "select direction, sum(octet_length(source) + octet_length(mail)) from messages group by 1",
))
  sizes[`${direction}: source and parsed form`] = Number(bytes);
for (const [name, bytes, unused] of await execute(`
  select case when name like 'search%' then 'search' when type = 'index' then 'indexes' else name end, sum(pgsize), sum(unused)
  from dbstat join sqlite_master using (name) group by 1 having sum(pgsize) > 50000 order by 2 desc`))
  Object.assign(sizes, { [`table ${name}`]: bytes }, name === "messages" && { "  of which unused": unused });
sizes["kept free for new mail"] = await number("select * from pragma_freelist_count").then((pages) => pages * 4096);
const sizeOf = (name: string) => statSync(join(dataDir, name)).size;
await writeBackup(config, join(dataDir, "plain"));
await writeBackup(config, join(dataDir, "daily"), { compressed: true });
await store.close();
Object.assign(sizes, {
  database: sizeOf(DATABASE_FILE),
  "a scheduled backup": sizeOf("daily"),
  "the database and three of them": sizeOf(DATABASE_FILE) + 3 * sizeOf("daily"),
  "a backup by the command": sizeOf("plain"),
});

console.log(`Packing and indexing addresses: ${round((user + system) / 1000 / mails.length, 2)} ms of CPU a mail`);
console.log(`${mails.length} mails of ${Math.round(received / mails.length)} bytes, ${sink.times.length} replies`);
const shown = (bytes: number) => ({
  "bytes a mail": Math.round(bytes / mails.length),
  "a byte": round(bytes / received),
});
console.table(Object.fromEntries(Object.entries(sizes).map(([name, bytes]) => [name, shown(bytes)])));
await Promise.all([imap.stop(), sink.stop()]);
rmSync(dataDir, { recursive: true });
process.exit(0);
