import { eq } from "drizzle-orm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { continueRun } from "#core/runs/continue.ts";
import { runs } from "#core/runs/schema.ts";
import { DAY } from "#platform/base/time.ts";
import { portsFor } from "#server/worker/ports.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";

const SORTING = flowOf({
  sort: {
    kind: "classify",
    categories: { refund: { next: "answer" }, hours: { keywords: ["hours"], next: "answer" } },
  },
  answer: { kind: "reply", template: "Noted.", send: "automatic" },
});
const working = ({ schema }) => (schema?.properties.category ? sortingInto("refund") : { json: { answer: "hello" } });
const many = (count, mail) => Array.from({ length: count }, (_, at) => mail(at));
const customers = (count) => many(count, (at) => ({ from: `customer${at}@example.com` }));
const flood = (count, more = {}) =>
  many(count, (at) => ({ from: "flood@example.com", subject: `Offer ${at}`, ...more }));
const reasons = async (app) => (await app.conversations("person")).map(({ handOver }) => handOver.code);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

async function withModel(script = working, env = {}) {
  const model = await startModelServer(script);
  onTestFinished(model.stop);
  return { model, app: await startApp({ flow: SORTING, env: { ...model.env, SORTROOM_LEARNING: "off", ...env } }) };
}

test("mail that came before the mailbox had a flow is run once it has one; old mail waits for approval", async () => {
  const app = await startApp({ flow: SORTING });
  await app.store.db.update(mailboxes).set({ flowId: null });
  await app.receive([{ text: "Your hours?" }, { from: "begun@example.com", text: "Your hours?" }]);
  await app.receive({ from: "old@example.com", text: "Your hours?" }, { receivedAt: Date.now() - 2 * DAY });
  const [begun] = await app.conversations("person", "begun");
  await app.call("writeReply", { id: begun.id, text: "Mine." });
  await app.call("setMailboxFlow", { id: app.mailboxId, flow: { id: app.flowId } });

  await eventually(async () => expect(await app.drafts()).toHaveLength(3));
  await app.settle();
  expect(app.sentMail()).toMatchObject([{ to: "dana@example.com" }]);
  expect((await app.pendingDrafts()).map(({ to }) => to).sort()).toEqual(["begun@example.com", "old@example.com"]);
});

describe("without the model", () => {
  test("mail that the budget left with people resumes when it is raised", async () => {
    const { app, model } = await withModel(working, { SORTROOM_MODEL_PRICE: "10/50" });
    await app.call("setModelLimits", { caps: { daily: 0, monthly: null } });
    await app.receive(customers(5));
    await app.settle();
    expect(await reasons(app)).toEqual(Array(5).fill("daily-budget-spent"));
    expect(await app.call("countStranded")).toMatchObject({ total: 5, reasons: [{ count: 5 }] });
    expect(await app.call("countStranded", {}, { ...PERSON, mailboxIds: ["another"] })).toMatchObject({ total: 0 });

    await app.call("setModelLimits", { caps: { daily: 10, monthly: null } });
    await eventually(() => expect(app.sentMail()).toHaveLength(5));
    expect(model.requests).toHaveLength(5);
  });

  test("an outage is found out once for all mail, which resumes when the model is back", async () => {
    const { app, model } = await withModel(() => ({ status: 503 }));
    await app.receive(customers(100));
    await app.settle();
    // Takes each run through all of its tries, which would last an hour.
    for (let waiting = [true]; waiting.length > 0; ) {
      waiting = await app.store.db.select().from(runs).where(eq(runs.status, "working"));
      await Promise.all(
        waiting.map(({ id, turn }) => continueRun(app.store, { runId: id, turn }, portsFor(app.store))),
      );
    }
    expect(await reasons(app)).toEqual(Array(100).fill("model-down"));
    expect(model.requests.length).toBeLessThan(25);

    model.script = working;
    await app.restart();
    await eventually(() => expect(app.sentMail()).toHaveLength(100));
  });

  test("an empty account costs a few calls, and one action runs its mail again", async () => {
    const { app, model } = await withModel(() => ({ status: 402 }));
    await app.receive(customers(50));
    await app.settle();
    expect(await reasons(app)).toEqual(Array(50).fill("model-no-credit"));
    expect(model.requests.length).toBeLessThan(25);

    model.script = working;
    expect(await app.call("rerunConversations")).toEqual({ rerun: 50 });
    await app.settle();
    expect(app.sentMail()).toHaveLength(50);
  });
});

describe("a flood", () => {
  test("marked as spam costs no call and gets no reply by itself, until a person asks", async () => {
    const { app, model } = await withModel();
    const headers = { "X-Spam-Flag": "YES" };
    await app.receive([...flood(3, { headers }), { text: "Your hours?", headers }]);
    await app.settle();
    expect([model.requests, app.sentMail()]).toEqual([[], []]);
    expect(await reasons(app)).toEqual(Array(3).fill("spam-no-model"));
    expect(await app.pendingDrafts()).toMatchObject([{ problem: { code: "hold-spam" } }]);

    await app.call("redoRun", { id: (await app.conversations("person"))[0].runId });
    await app.settle();
    expect(model.requests).toHaveLength(1);
  });

  test("from one sender is capped, and waits behind other people's mail", async () => {
    const started = Promise.withResolvers();
    const script = (request) => started.promise.then(() => working(request));
    const { app, model } = await withModel(script, { SORTROOM_MODEL_CONCURRENCY: "1" });
    await app.receive(flood(30));
    await app.receive(flood(10, { text: "Last chance" }));
    await app.receive({ text: "A real question" });
    started.resolve();
    await app.settle();
    expect(model.requests).toHaveLength(21);
    expect(model.requests.findIndex(({ user }) => user.includes("A real question"))).toBeLessThan(5);
    expect(await reasons(app)).toEqual(Array(20).fill("sender-capped"));
  });

  test("ends when its sender is blocked, and comes back when that is undone", async () => {
    const started = Promise.withResolvers();
    const script = (request) => started.promise.then(() => working(request));
    const { app, model } = await withModel(script, { SORTROOM_MODEL_CONCURRENCY: "1" });
    await app.receive(flood(10));
    const [{ id }] = await app.conversations();
    await app.call("setSenderRule", { id, blocked: true });
    started.resolve();
    await app.settle();
    expect(model.requests.length).toBeLessThanOrEqual(2);
    expect([await app.drafts(), await app.conversations("automated")]).toMatchObject([[], { length: 10 }]);

    await app.call("setSenderRule", { id, blocked: false });
    await eventually(async () => expect(await app.drafts()).toHaveLength(10));
  });
});
