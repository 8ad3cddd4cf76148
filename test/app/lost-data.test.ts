import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { health } from "#core/mailboxes/overall-health.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { createConfig } from "#platform/base/config.ts";
import { writeBackup } from "#platform/db/backup/write.ts";
import { dialect } from "#platform/db/dialect.ts";
import { openStore } from "#platform/db/store.ts";
import { createApi } from "#server/http/api.ts";
import { errorResponse } from "#server/http/problems.ts";
import { startApp } from "../support/app.ts";
import { damageTable, overwrite } from "../support/damage.ts";
import { freshDatabase } from "../support/database.ts";
import { scratchFolder } from "../support/scratch.ts";
import { runCli } from "../support/server.ts";
import { tablesHolding } from "../support/traces.ts";

const HER = "zdislava@example.com";

/** An installation with two customers' mail and a backup of it. */
async function usedInstallation(env = {}) {
  const app = await startApp({ env });
  const hers = await app.receive({ from: HER, text: "Long. ".repeat(20_000) });
  await app.receive({ from: "eva@example.com" });
  const { folder, backups } = await app.call("makeBackup");
  return { app, hers, file: join(app.dataDir, "sortroom.db"), backup: join(folder, backups[0].name) };
}

/** Expects `start` to refuse, twice over, and runs the command that it names. */
async function refusedThenRestored(app, backup, env = {}) {
  const start = () => runCli(["start", "--port", "0", "--data", app.dataDir], env);
  const refusal = await start();
  expect(refusal).toMatchObject({ code: 1, stderr: expect.not.stringMatching(/^\s+at /m) });
  expect(await runCli(["restore", join(app.dataDir, "mistyped"), "--data", app.dataDir], env)).toMatchObject({
    code: 2,
  });
  expect(await start()).toEqual(refusal);
  const command = refusal.stderr.match(/sortroom (restore \S+ --data \S+)/)[1].split(" ");
  expect(command[1]).toBe(backup);
  expect(await runCli(command, env)).toMatchObject({ code: 0 });
}

const addresses = async (app) => (await app.conversations()).map(({ address }) => address).sort();

describe.skipIf(dialect === "postgres")("the SQLite file", () => {
  test.each([
    ["truncated to nothing", (file) => truncateSync(file, 0)],
    ["cut short", (file) => truncateSync(file, 50_000)],
    ["deleted", (file) => rmSync(file)],
    ["overwritten with a text", (file) => writeFileSync(file, "Dear Alena, ".repeat(500))],
    [
      "replaced by another program's",
      (file) => {
        rmSync(file);
        new Database(file).exec("create table photos (name text)").close();
      },
    ],
  ])("%s: the start is refused, and the command that it names brings the mail back", async (_how, spoil) => {
    const { app, file, backup } = await usedInstallation();
    await app.stop();
    spoil(file);
    await refusedThenRestored(app, backup);
    await app.start();
    expect(await addresses(app)).toEqual(["eva@example.com", HER]);
  });

  test("a lost database is noticed without a secret file, and the newest whole backup of this installation is named", async () => {
    const env = { SORTROOM_SECRET: "a long secret", SORTROOM_BACKUP_DIR: scratchFolder() };
    const { app, file, backup } = await usedInstallation(env);
    await app.stop();
    await usedInstallation(env);
    writeFileSync(join(env.SORTROOM_BACKUP_DIR, "sortroom-2999.backup"), readFileSync(backup).subarray(0, 50_000));
    rmSync(file);
    await refusedThenRestored(app, backup, env);
  });

  test("a folder from before the mark existed is known by its secret or its backups", async () => {
    const { app, backup } = await usedInstallation();
    for (const [from, to] of [
      [join(app.dataDir, "secret"), "secret"],
      [backup, "backups/old.backup"],
    ]) {
      const folder = scratchFolder();
      mkdirSync(join(folder, "backups"));
      copyFileSync(from, join(folder, to));
      await expect(openStore(createConfig(folder, "", {}))).rejects.toMatchObject({
        problem: { code: "database-lost" },
      });
    }
  });

  test("damaged pages fail the health check, are shown, and cost no good backup", async () => {
    const { app, file, backup } = await usedInstallation();
    await app.call("setDataPolicy", { backupsKept: 1 });
    await app.store.db.update(mailboxes).set({ lastSyncAt: Date.now() });
    const status = async () => (await createApi(app.store).request("/api/health")).status;
    expect(await status()).toBe(200);
    await app.call("eraseCorrespondent", { address: HER });
    await app.stop();
    rmSync(join(app.dataDir, "erasures.jsonl"), { force: true });
    damageTable(file, "snippets");

    await app.start();
    await vi.waitFor(async () => expect(await status()).toBe(503), { timeout: 20_000 });
    const problem = { code: "database-damaged" };
    expect(await app.call("getDataPolicy")).toMatchObject({ problem });
    await expect(app.call("makeBackup")).rejects.toMatchObject({ problem });
    await expect(writeBackup(app.store.config, join(scratchFolder(), "by-hand.backup"))).rejects.toMatchObject({
      problem,
    });
    expect(existsSync(backup)).toBe(true);
    await app.stop();

    expect((await runCli(["doctor", "--data", app.dataDir])).stdout).toContain(`sortroom restore ${backup}`);
    expect(await runCli(["restore", backup, "--data", app.dataDir])).toMatchObject({ code: 0 });
    expect(readdirSync(app.dataDir).filter((name) => name.endsWith("damaged.db"))).toHaveLength(1);
    await app.start();
    expect(await addresses(app)).toEqual(["eva@example.com"]);
  });

  test.each([
    // File modes do not bind root, but SQLite also treats a file of a later write version as read-only.
    ["read-only", /cannot be written.*owner/s, (file) => overwrite(file, 18, 1)],
    [
      "locked",
      /Another program/,
      (file) => {
        const other = new Database(file).exec("begin exclusive");
        onTestFinished(() => void other.close());
      },
    ],
  ])("%s: the start says so, with no stack", async (_how, said, spoil) => {
    const { app, file } = await usedInstallation();
    await app.stop();
    spoil(file);
    const { code, stderr } = await runCli(["start", "--port", "0", "--data", app.dataDir]);
    expect(stderr).toMatch(said);
    expect([code, stderr.trim().split("\n").length]).toEqual([1, 1]);
  });

  test("a full disk is named to the person who saves, and fails the health check", async () => {
    const app = await startApp();
    await app.store.driver.execute("pragma max_page_count = 1");
    const failure = await app
      .call("saveKnowledge", { title: "Terms", text: "Long. ".repeat(10_000) })
      .catch(errorResponse);
    expect(await failure.json()).toMatchObject({ error: { code: "disk-full" } });
    expect(await health(app.store)).toMatchObject({ healthy: false, database: { code: "disk-full" } });
    await app.store.driver.execute("pragma max_page_count = 1000000");
  });
});

test.skipIf(dialect === "sqlite")(
  "an empty PostgreSQL database under a used folder is refused, until it is restored",
  async () => {
    const { app, backup } = await usedInstallation();
    await app.stop();
    const empty = await freshDatabase();
    await refusedThenRestored(app, backup, empty.env);
    Object.assign(app.env, empty.env);
    await app.start();
    expect(await addresses(app)).toEqual(["eva@example.com", HER]);
    await app.stop();
  },
);

test("an installation prunes only the backups that it wrote", async () => {
  const env = { SORTROOM_BACKUP_DIR: scratchFolder() };
  const { backup } = await usedInstallation(env);
  for (const other of [await startApp({ env }), await startApp({ env, backup })]) {
    await other.call("setDataPolicy", { backupsKept: 1 });
    await other.call("makeBackup");
    await other.call("makeBackup");
  }
  expect(readdirSync(env.SORTROOM_BACKUP_DIR)).toHaveLength(3);
  expect(existsSync(backup)).toBe(true);
});

describe("a restore applies later erasures", () => {
  test("from the data folder that the backup came from, and catching up does not undo them", async () => {
    const { app: old, hers, backup } = await usedInstallation();
    const elsewhere = join(scratchFolder(), "shop.backup");
    copyFileSync(backup, elsewhere);
    const inTheGap = await old.receive({ from: HER, subject: "In the gap" });
    await old.call("eraseCorrespondent", { address: HER });
    const afterwards = await old.receive({ from: HER, subject: "Afterwards" });

    const app = await startApp({ backup: elsewhere });
    await app.receive([hers, inTheGap]);
    expect(await tablesHolding(app.store, /zdislava/)).toEqual([]);
    await app.receive(afterwards);
    expect(await addresses(app)).toEqual(["eva@example.com", HER]);
  });

  test("from a newer backup beside it, sparing what she wrote afterwards", async () => {
    const { app: old, backup } = await usedInstallation();
    const folder = scratchFolder();
    const [older, newer] = [join(folder, "older.backup"), join(folder, "newer.backup")];
    copyFileSync(backup, older);
    await old.call("eraseCorrespondent", { address: HER });
    await old.receive({ from: HER, subject: "Afterwards" });
    await writeBackup(old.store.config, newer);
    await old.stop();
    rmSync(old.dataDir, { recursive: true });

    expect(await addresses(await startApp({ backup: older }))).toEqual(["eva@example.com"]);
    expect(await addresses(await startApp({ backup: newer }))).toEqual(["eva@example.com", HER]);
  });

  test("to a copy that never knew of them, sparing what she wrote to it afterwards", async () => {
    const { app: old, backup } = await usedInstallation();
    const copy = await startApp({ backup });
    await old.call("eraseCorrespondent", { address: HER });
    await copy.receive({ from: HER, subject: "Afterwards" }, { receivedAt: Date.now() + 1 });
    const ofTheCopy = join(old.dataDir, "backups", "copy.backup");
    await writeBackup(copy.store.config, ofTheCopy);
    const restored = await (await startApp({ backup: ofTheCopy })).conversations();
    expect(restored.filter(({ address }) => address === HER)).toMatchObject([{ subject: "Afterwards" }]);
  });

  test("but not another installation's", async () => {
    const env = { SORTROOM_BACKUP_DIR: scratchFolder() };
    const { backup } = await usedInstallation(env);
    const { app: other } = await usedInstallation(env);
    await other.call("eraseCorrespondent", { address: HER });
    expect(await addresses(await startApp({ backup }))).toEqual(["eva@example.com", HER]);
  });
});
