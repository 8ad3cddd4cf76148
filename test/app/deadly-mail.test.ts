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
  function launch(spareMegabytes) {
    const script = join(import.meta.dirname, "../support/small-machine.ts");
    const child = spawn(process.execPath, [script, app.dataDir, spareMegabytes], {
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

test("a mail of 45 MB needs little more than three times that, and is kept whole", async () => {
  const { imap, app, launch } = await stoppedApp();
  const huge = from("huge", megabytesOfText(45));
  for (const mail of [huge, from("behind")]) await imap.deliver(mail);
  const life = launch(300);
  await vi.waitUntil(() => life.over || app.answered().length > 0, { timeout: 100_000 });
  expect(life.over).toBe(false);
  await life.kill();
  await app.start();
  const [{ answers, problem }] = await app.pendingDrafts();
  expect(problem.code).toBe("partly-read");
  expect(huge.equals((await app.call("getMessageSource", { id: answers })).download.content)).toBe(true);
}, 240_000);

test("a large mail that ends the process twice is set aside, and its neighbours are answered", async () => {
  const { imap, app, launch } = await stoppedApp();
  for (const mail of [from("large", megabytesOfText(5)), from("behind")]) await imap.deliver(mail);
  for (let deaths = 0; deaths < 2; deaths++) {
    const life = launch(4000);
    imap.interfere = (command) => void (command.includes("BODY.PEEK[]") && life.kill());
    await life.ended;
  }
  imap.interfere = () => undefined;
  await app.start();
  await eventually(app.answered).toEqual(["behind@example.com"]);
  const large = (await app.conversations()).find(({ subject }) => subject === "large");
  expect(large).toMatchObject({ place: "problem", address: "large@example.com", problem: { code: "mail-too-heavy" } });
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
  await eventually(() => app.pendingDrafts()).toMatchObject([{ to: "large@example.com" }]);
});
