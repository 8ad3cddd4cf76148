import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { runs } from "#core/runs/schema.ts";
import { evalCases } from "#features/evals/schema.ts";
import { publishFlow } from "#features/flows/publish.ts";
import { learnersOf } from "#features/learning/learners.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { dialect } from "#platform/db/dialect.ts";
import { openStore } from "#platform/db/store.ts";
import { about, randomFrom } from "../ladder/shop-mail.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";

const TOPICS = ["refund", "delivery", "invoice"];
const descriptions = { refund: "Wants money back", delivery: "Asks about a parcel", invoice: "Needs a document" };

function shopFlow(described = descriptions) {
  const entries = Object.entries(described);
  const categories = entries.map(([name, description]) => [name, { description, next: `answer-${name}` }]);
  const replies = entries.map(([name]) => [`answer-${name}`, { kind: "reply", template: `About your ${name}.` }]);
  return flowOf({
    sort: { kind: "classify", categories: Object.fromEntries(categories) },
    ...Object.fromEntries(replies),
  });
}

/** Each sender's address tells the scripted model what the mail is about. */
async function startShop({ withModel = true, env = {} } = {}) {
  const model = await startModelServer(({ user }) => sortingInto(/<(\w+)\./.exec(user)[1]));
  onTestFinished(model.stop);
  const app = await startApp({ flow: shopFlow(), env: { ...(withModel && model.env), ...env } });
  const random = randomFrom(1);
  let senders = 0;

  /** Returns their runs, each with its mail's topic. */
  async function receive(count, topics = TOPICS) {
    const mails = Array.from({ length: count }, (_, at) => topics[at % topics.length]).map((topic) => ({
      topic,
      from: `${topic}.${++senders}@example.com`,
      text: about(topic, random),
    }));
    await app.receive(mails);
    await app.settle();
    const all = await app.store.db.select().from(runs).orderBy(runs.messageId);
    return all.slice(-count).map((run, at) => ({ ...run, topic: mails[at].topic }));
  }
  const learner = (store = app.store, described = descriptions) => {
    const categories = Object.entries(described).map(([name, description]) => ({ name, description }));
    return learnersOf(store).get({ flowId: app.flowId, step: "sort", categories }, { live: false });
  };
  const examples = () => app.store.db.select().from(learnedExamples).orderBy(learnedExamples.id);
  const caughtUp = (...where) =>
    vi.waitFor(async () => expect((await learner(...where))?.size).toBe((await examples()).length), {
      timeout: 20_000,
    });
  return { app, model, receive, learner, examples, caughtUp };
}

const learnedAmong = (runs) => runs.filter(({ rung }) => rung === "learned");

test("the model's answers teach it, it survives a restart, and its own answers teach nothing", async () => {
  const { app, model, receive, examples, caughtUp } = await startShop();
  await receive(75);
  await app.restart();
  await caughtUp();
  const later = learnedAmong(await receive(20));
  expect(later.length).toBeGreaterThan(10);
  expect(later.map(({ category }) => category)).toEqual(later.map(({ topic }) => topic));
  expect(await examples()).toHaveLength(model.requests.length);
});

test("a new category makes it back off and earn its trust again", async () => {
  const { app, receive, caughtUp } = await startShop();
  await receive(75);
  const described = { ...descriptions, broken: "Something is faulty" };
  await publishFlow(app.store, app.flowId, shopFlow(described), PERSON);
  expect(learnedAmong(await receive(12, Object.keys(described)))).toEqual([]);
  await receive(40, Object.keys(described));
  await caughtUp(app.store, described);
  const later = learnedAmong(await receive(20, Object.keys(described)));
  expect(later.length).toBeGreaterThan(10);
  expect(later.map(({ category }) => category)).toEqual(later.map(({ topic }) => topic));
});

test("with no model, people's choices alone teach it", async () => {
  const { app, receive, caughtUp } = await startShop({ withModel: false });
  for (const { id, topic } of await receive(60)) await app.call("correctCategory", { id, category: topic });
  await caughtUp();
  const later = learnedAmong(await receive(20));
  expect(later.length).toBeGreaterThan(10);
  expect(later.map(({ category }) => category)).toEqual(later.map(({ topic }) => topic));
});

test("fixing a category reruns the flow, replaces the model's example and saves a case", async () => {
  const { app, receive, examples } = await startShop();
  const [run] = await receive(1, ["refund"]);
  await expect(app.call("correctCategory", { id: run.id, category: "refnud" })).rejects.toThrow(/refund, delivery/);
  await expect(app.call("correctCategory", { id: run.id, category: null, position: 1 })).rejects.toThrow(/not sorted/);

  expect(await app.call("correctCategory", { id: run.id, category: "invoice" })).toMatchObject({ rerun: true });
  await expect(app.call("correctCategory", { id: run.id, category: "delivery" })).rejects.toThrow(/moved on/);
  await expect(app.call("correctCategory", { id: run.id, category: "refund" })).rejects.toThrow(/moved on/);
  expect(await app.pendingDrafts()).toMatchObject([{ text: "About your invoice." }]);
  expect(await examples()).toMatchObject([{ category: "invoice", teacher: "person" }]);
  expect(await app.store.db.select().from(evalCases)).toMatchObject([{ expected: { category: "invoice" } }]);
});

test("a person's approval confirms a category, and a mail already answered can still be corrected", async () => {
  const { app, receive, examples } = await startShop();
  const [run] = await receive(1, ["refund"]);
  const [{ id, revision }] = await app.pendingDrafts();
  await app.call("approveDraft", { id, revision });
  await vi.waitFor(async () => expect(await examples()).toMatchObject([{ category: "refund", teacher: "person" }]), {
    timeout: 30_000,
  });
  expect(await app.call("correctCategory", { id: run.id, category: null })).toMatchObject({ rerun: false });
  expect(await examples()).toMatchObject([{ category: null, teacher: "person" }]);
  expect(app.sentMail()).toHaveLength(1);
});

test("a person sees the similar mails behind a decision, within their mailboxes, and makes it forget one", async () => {
  const { app, receive, caughtUp } = await startShop();
  const run = (await receive(15)).at(-1);
  await caughtUp();
  const { items } = await app.call("similarMails", { id: run.id, limit: 2 });
  expect(items).toMatchObject([{ category: "invoice" }, { category: "invoice" }]);
  expect(items.map(({ conversationId }) => conversationId)).not.toContain(run.conversationId);

  const outsider = { ...PERSON, mailboxIds: ["another"] };
  await expect(app.call("similarMails", { id: run.id }, outsider)).rejects.toThrow(/no access/);
  await expect(app.call("forgetExample", { id: items[0].id }, outsider)).rejects.toThrow(/no access/);

  await app.call("forgetExample", { id: items[0].id });
  await caughtUp();
  expect((await app.call("similarMails", { id: run.id })).items.map(({ id }) => id)).not.toContain(items[0].id);
});

test("examples erased behind its back are forgotten too", async () => {
  const { app, receive, examples, caughtUp } = await startShop();
  await receive(6);
  await caughtUp();
  const [{ address }] = await examples();
  await app.store.db.delete(learnedExamples).where(eq(learnedExamples.address, address));
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await caughtUp();
});

if (dialect === "postgres")
  test("another process learns and forgets along with this one", async () => {
    const { app, receive, examples, caughtUp } = await startShop();
    const other = await openStore(app.store.config);
    const stop = learnersOf(other).start();
    onTestFinished(() => stop().then(other.close));
    for (const _ of ["built from the table", "kept up by notices"]) {
      await receive(6);
      await caughtUp(other);
    }
    await app.call("forgetExample", { id: (await examples())[0].id });
    await caughtUp(other);
  });

test("SORTROOM_LEARNING=off sends every mail to the model and stores nothing", async () => {
  const { model, receive, examples } = await startShop({ env: { SORTROOM_LEARNING: "off" } });
  await receive(6);
  expect([model.requests.length, await examples()]).toEqual([6, []]);
});
