import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { users } from "#features/accounts/schema.ts";
import { backUpIfDue, backupState } from "#features/privacy/backups.ts";
import { restoreBackup } from "#features/privacy/restore.ts";
import { createConfig } from "#platform/base/config.ts";
import { DAY } from "#platform/base/time.ts";
import { tablesIn } from "#platform/db/backup/file.ts";
import { writeBackup } from "#platform/db/backup/write.ts";
import { dialect } from "#platform/db/dialect.ts";
import { migrate } from "#platform/db/migrate.ts";
import { migrationsFor } from "#platform/db/migrations.ts";
import { openStore } from "#platform/db/store.ts";
import { flowOf, startApp } from "../support/app.ts";
import { freshDatabase } from "../support/database.ts";
import { mailFrom } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";
import { runCli } from "../support/server.ts";

const flow = flowOf({
  sort: {
    kind: "classify",
    categories: {
      hours: { keywords: ["hours"], next: "hours" },
      refund: { keywords: ["refund"], next: "refund" },
      later: { keywords: ["later"], next: "wait" },
    },
  },
  hours: { kind: "reply", template: "From 9.", send: "automatic" },
  refund: { kind: "reply", template: "We will refund it." },
  wait: { kind: "wait", amount: 3, unit: "days" },
});

async function backUp(app) {
  const file = join(scratchFolder(), "shop.backup");
  await writeBackup(app.store.config, file);
  return file;
}

function contentOf(path) {
  const file = new Database(path, { readonly: true });
  const rowsOf = ({ name }) =>
    file.prepare(name === "jobs" ? "select name, payload, due_at from jobs" : `select * from "${name}"`).all();
  const { settings, drafts, ...tables } = Object.fromEntries(
    tablesIn(file).map((table) => [
      table.name,
      rowsOf(table)
        .map((row) => JSON.stringify(row))
        .sort(),
    ]),
  );
  file.close();
  // A restore pauses sending, and warns on each waiting draft.
  return {
    ...tables,
    drafts: drafts.map((row) => ({ ...JSON.parse(row), problem: null })),
    settings: settings.filter((row) => !/restored-at|sending-pause/.test(row)),
  };
}

test("a backup of the running app gives back everything, here and by way of SQLite", async () => {
  const app = await startApp({ flow });
  await app.store.db.insert(users).values({
    id: "alena",
    name: "Alena",
    email: "alena@shop.example",
    emailVerified: true,
    role: "administrator",
    createdAt: new Date(),
    updatedAt: new Date(),
  });
  await app.call("saveKnowledge", { title: "Vrácení zboží", text: "Do 14 dnů." });
  await app.receive([{ text: "Your hours?" }, { text: "Refund, prosím, žehličku" }, { text: "Ask me later" }]);
  await app.settle();
  const [first, folder] = [await backUp(app), scratchFolder()];
  expect(contentOf(first)).toMatchObject({ users: { length: 1 }, messages: { length: 4 }, jobs: { length: 1 } });

  const restored = await runCli(["restore", first, "--data", join(folder, "sqlite")]);
  expect(restored).toMatchObject({ code: 0, stdout: expect.stringContaining("Sending is paused") });
  const second = join(folder, "second.backup");
  expect(await runCli(["backup", second, "--data", join(folder, "sqlite")])).toMatchObject({ code: 0 });

  const database = await freshDatabase();
  const store = await openStore(createConfig(join(folder, "again"), "", database.env));
  onTestFinished(() => store.close());
  await restoreBackup(store, second);
  expect(contentOf(await backUp({ store }))).toEqual(contentOf(first));
  await expect(restoreBackup(store, second)).rejects.toMatchObject({ problem: { code: "restore-over-data" } });
});

test("a restored app starts paused, reconciles with Sent, and sends nothing from the gap without approval", async () => {
  const old = await startApp({ flow });
  await old.receive([{ text: "Refund one" }, { text: "Refund two", from: "eva@example.com" }]);
  const [one, two] = await old.pendingDrafts();
  await old.call("setSendingPaused", { paused: true });
  await old.approve(two);
  const backup = await backUp(old);
  await old.call("setSendingPaused", { paused: false });
  await old.approve(one);
  await old.settle();
  const duringTheGap = { mail: mailFrom({ text: "Your hours?" }), receivedAt: Date.now() };

  const app = await startApp({ flow, backup });
  expect(await app.call("getStatus")).toMatchObject({ sendingPaused: true });
  expect(await app.call("listMessages", { q: "refund" })).toMatchObject({ total: 2 });
  await app.receive(old.sentMail().find(({ to }) => to === one.to).source, { direction: "out" });
  await app.receive(duringTheGap.mail, { receivedAt: duringTheGap.receivedAt });
  await app.call("setSendingPaused", { paused: false });
  await app.receive({ text: "Your hours?", from: "new@example.com" });
  await app.settle();
  expect((await app.drafts()).map(({ status, problem }) => problem?.code ?? status)).toEqual([
    "sent",
    "hold-restored",
    "hold-restored",
    "sent",
  ]);
  expect(app.sentMail()).toMatchObject([{ to: "new@example.com" }]);
});

test("a file that is cut short, foreign or newer is refused", async () => {
  const backup = await backUp(await startApp());
  const folder = scratchFolder();
  writeFileSync(join(folder, "short"), readFileSync(backup).subarray(0, 50_000));
  writeFileSync(join(folder, "letter"), "Dear Alena");
  new Database(backup).exec("insert into migrations select max(format) + 1 from migrations").close();
  const database = await freshDatabase();
  const store = await openStore(createConfig(folder, "", database.env));
  onTestFinished(() => store.close());
  const codes = [];
  for (const file of [join(folder, "short"), join(folder, "letter"), join(folder, "missing"), backup]) {
    codes.push(await restoreBackup(store, file).catch((error) => error.problem.code));
  }
  expect(codes).toEqual(["backup-unreadable", "backup-unreadable", "backup-unreadable", "newer-data"]);
});

test("scheduled backups keep the newest few", async () => {
  const app = await startApp();
  await app.call("setDataPolicy", { backupsKept: 2 });
  for (const age of [2 * DAY, 2 * DAY, 2 * DAY]) {
    await backupState.set(app.store, { lastAt: Date.now() - age, problem: null });
    await backUpIfDue(app.store);
  }
  const { backups } = await app.call("getDataPolicy");
  await backUpIfDue(app.store);
  expect(backups).toHaveLength(2);
  expect((await app.call("getDataPolicy")).backups).toEqual(backups);
});

test("an upgrade makes a backup first, and the older version then refuses the data", async () => {
  const app = await startApp({ flow });
  await app.receive({ text: "Refund, please" });
  const known = migrationsFor(dialect);
  await migrate(app.store, [
    ...known,
    ["alter table drafts add column mood text", `insert into migrations values (${known.length + 1})`],
  ]);
  const [name] = readdirSync(join(app.dataDir, "backups"));
  expect(contentOf(join(app.dataDir, "backups", name)).drafts).toHaveLength(1);
  await expect(migrate(app.store)).rejects.toMatchObject({ problem: { code: "newer-data" } });
});
