import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readingAttempts } from "#core/mailboxes/schema.ts";
import { mailFrom } from "../support/mail.ts";
import { appOn, eventually, serverFor } from "../support/mailbox.ts";

const from = (name, text = "Hello") => mailFrom({ from: `${name}@example.com`, subject: name, text });
const LINE = "Ještě jedna řádka z předlouhého výpisu, který někdo vložil přímo do zprávy.\n";
const megabytesOfText = (count) => LINE.repeat((count * 2 ** 20) / (Buffer.byteLength(LINE) + 1));

async function stoppedApp() {
  const imap = await serverFor();
  const app = await appOn(imap);
  await app.stop();
  function launch(spareMegabytes, ...nodeOptions) {
    const script = join(import.meta.dirname, "../support/small-machine.ts");
    const child = spawn(process.execPath, [...nodeOptions, script, app.dataDir, spareMegabytes], {
      env: { ...app.env, NODE_COMPILE_CACHE: join(import.meta.dirname, "../../node_modules/.cache/node") },
      stdio: "ignore",
    });
    const life = { over: false, ended: once(child, "exit").then(() => (life.over = true)) };
    life.kill = () => child.kill("SIGKILL") && life.ended;
    onTestFinished(life.kill);
    return life;
  }
  return { imap, app, launch };
}

/** Starts the worker up to three times, until the mail on both sides of a huge one is answered. */
async function aroundHugeMail(...machine) {
  const { imap, app, launch } = await stoppedApp();
  for (const mail of [from("ahead"), from("huge", megabytesOfText(45)), from("behind")]) await imap.deliver(mail);
  const others = () => app.answered().filter((address) => address !== "huge@example.com");
  for (let starts = 0; starts < 3 && others().length < 2; starts++) {
    const life = launch(...machine);
    await vi.waitUntil(() => life.over || others().length === 2, { timeout: 100_000 });
    await life.kill();
  }
  expect(others()).toEqual(["ahead@example.com", "behind@example.com"]);
  await app.start();
  return { imap, huge: (await app.conversations()).find(({ subject }) => subject === "huge") };
}

test("a mail that exhausts memory is set aside after two deaths, and its neighbours are answered", async () => {
  const { imap, huge } = await aroundHugeMail(200);
  expect(huge).toMatchObject({ place: "problem", address: "huge@example.com", problem: { code: "mail-too-heavy" } });
  expect(imap.commands.filter((command) => /FETCH 2\b.*BODY.PEEK\[\](?!<)/.test(command))).toHaveLength(2);
}, 240_000);

test("a mail that barely fits does not kill the work that follows its storing", async () => {
  const { huge } = await aroundHugeMail(4000, "--max-old-space-size=150");
  expect(huge.address).toBe("huge@example.com");
}, 240_000);

test.each([
  ["a small mail that kills each time is found among its batch", (uids) => uids.includes("3"), 3, ["n3"]],
  ["kills that strike different mail set none aside", (uids, life) => uids.includes(String(life + 1)), 3, []],
])(
  "%s",
  async (_title, isFatal, lives, setAside) => {
    const { imap, app, launch } = await stoppedApp();
    for (let uid = 1; uid <= 6; uid++) await imap.deliver(from(`n${uid}`));
    for (let number = 0; number < lives; number++) {
      const life = launch(4000);
      imap.interfere = (command) => {
        const uids = /^UID FETCH (\S+) .*BODY.PEEK\[\](?!<)/.exec(command)?.[1].split(",") ?? [];
        if (isFatal(uids, number)) life.kill();
      };
      await life.ended;
    }
    imap.interfere = () => undefined;
    await app.start();
    await eventually(() => app.conversations()).toHaveLength(6);
    const unread = (await app.conversations()).filter(({ problem }) => problem?.code.startsWith("mail-"));
    expect(unread.map(({ subject }) => subject)).toEqual(setAside);
    await eventually(() => app.store.db.select().from(readingAttempts)).toEqual([]);
  },
  240_000,
);

test("ordinary restarts and broken connections while a large mail is read are no deaths", async () => {
  const { imap, app } = await stoppedApp();
  await imap.deliver(from("large", megabytesOfText(5)));
  for (let restarts = 0; restarts < 3; restarts++) {
    const reached = Promise.withResolvers();
    imap.interfere = (command) => {
      if (!command.includes("BODY.PEEK[]")) return;
      reached.resolve();
      return "NO Try later";
    };
    await app.start();
    await reached.promise;
    await app.stop();
  }
  imap.interfere = () => undefined;
  await app.start();
  await eventually(app.answered).toEqual(["large@example.com"]);
});
