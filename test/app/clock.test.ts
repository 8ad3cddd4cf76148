import { expect, onTestFinished, test, vi } from "vitest";
import { countAttempt } from "#features/accounts/attempts.ts";
import { backUpIfDue } from "#features/privacy/backups.ts";
import { applyRetention } from "#features/privacy/retention.ts";
import { rollUp } from "#features/reports/roll-up.ts";
import { countedConversations } from "#features/reports/schema.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import { dialect } from "#platform/db/dialect.ts";
import { flowOf, startApp } from "../support/app.ts";

const YEAR = 365 * DAY;

/** Starts the app again with the machine's clock this far from the true time. */
async function restartAt(app, offset) {
  await app.stop();
  vi.useRealTimers();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + offset, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await app.start();
}

/** The mail server's clock is right throughout. */
const arrive = (app, mail) => app.receive(mail, { receivedAt: vi.getRealSystemTime() });

test("retention deletes old settled mail, and never what still waits", async () => {
  const app = await startApp({
    flow: flowOf({ sort: { kind: "classify", categories: { thanks: { keywords: ["thanks"] } } } }),
  });
  await app.receive([{ subject: "Old thanks" }, { subject: "Old question" }], { receivedAt: Date.now() - 40 * DAY });
  await app.receive({ subject: "New thanks" });
  await applyRetention(app.store);
  expect(await app.conversations()).toHaveLength(3);
  await app.call("setDataPolicy", { keepMailDays: 30 });
  await applyRetention(app.store);
  expect((await app.conversations()).map(({ subject }) => subject)).toEqual(["New thanks", "Old question"]);
});

test("a clock a year ahead deletes nothing, until the mail server shows that the time has passed", async () => {
  const app = await startApp({
    flow: flowOf({ sort: { kind: "classify", categories: { thanks: { keywords: ["thanks"] } } } }),
  });
  await arrive(app, { subject: "Thanks" });
  await app.call("setDataPolicy", { keepMailDays: 30, keepAuditDays: 30 });
  await applyRetention(app.store);
  await restartAt(app, YEAR);
  await applyRetention(app.store);
  expect(await app.conversations()).toHaveLength(1);
  expect((await app.call("listAudit")).items).toHaveLength(1);

  await app.receive({ from: "eva@example.com", subject: "A year later" });
  await applyRetention(app.store);
  expect(await app.conversations()).toMatchObject([{ subject: "A year later" }]);
});

test("daily backups go on after a start a year ahead, and that start's backup takes its turn to go", async () => {
  const app = await startApp();
  const days = [];
  for (const offset of [YEAR, 0, DAY + HOUR, 2 * (DAY + HOUR)]) {
    await restartAt(app, offset);
    await backUpIfDue(app.store);
    days.push(new Date().toISOString().slice(0, 10));
  }
  const { backups } = await app.call("getDataPolicy");
  expect(backups.map(({ name }) => name.match(/\d{4}-\d\d-\d\d/)[0]).sort()).toEqual(days.slice(1));
});

// pg-boss goes by the database's clock.
test.skipIf(dialect === "postgres")(
  "timers, caps, sign-in limits and reports do not wait out a year that never was",
  async () => {
    const app = await startApp({
      flow: flowOf({
        answer: { kind: "reply", template: "Noted.", send: "automatic", next: "wait" },
        wait: { kind: "wait", amount: 3, unit: "days", next: "ask" },
        ask: { kind: "person" },
      }),
      env: { SORTROOM_AUTO_SENDS_PER_HOUR: "1" },
    });
    await applyRetention(app.store);
    await restartAt(app, YEAR);
    await arrive(app, { from: "bob@example.com" });
    await app.settle();
    for (let tries = 0; tries < 10; tries++) await countAttempt(app.store, "alena", "client");
    await rollUp(app.store, HOUR);

    await restartAt(app, 2 * HOUR);
    await vi.waitFor(() => countAttempt(app.store, "alena", "client"), { timeout: 10_000 });
    await restartAt(app, 4 * DAY);
    await app.receive({ from: "eva@example.com" });
    await app.settle();
    expect(app.sentMail()).toHaveLength(2);
    expect(await app.conversations("person")).toMatchObject([{ address: "bob@example.com" }]);
    await rollUp(app.store, HOUR);
    expect(await app.store.db.select().from(countedConversations)).toHaveLength(2);
  },
);

test("a start with the clock a year behind changes no stored time", async () => {
  const app = await startApp({ flow: flowOf({ answer: { kind: "reply", template: "Noted.", send: "automatic" } }) });
  await arrive(app, {});
  await app.settle();
  await applyRetention(app.store);
  const [{ sentAt }] = await app.drafts();
  await restartAt(app, -YEAR);
  await applyRetention(app.store);
  expect(await app.drafts()).toMatchObject([{ sentAt: sentAt ?? "missing" }]);
});
