import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { messages } from "#core/conversations/schema.ts";
import { flows, runs } from "#core/runs/schema.ts";
import { evalCases } from "#features/evals/schema.ts";
import { createDraftFlow } from "#features/flows/flow-drafts.ts";
import { publishFlow } from "#features/flows/publish.ts";
import { teachFromHistory } from "#features/learning/history.ts";
import { learnersOf } from "#features/learning/learners.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { dialect } from "#platform/db/dialect.ts";
import { openStore } from "#platform/db/store.ts";
import { about, fill, randomFrom } from "../ladder/shop-mail.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { startModelServer } from "../support/model-server.ts";

const TOPICS = ["refund", "delivery", "invoice"];
const descriptions = { refund: "Wants money back", delivery: "Asks about a parcel", invoice: "Needs a document" };

function shopFlow(described = descriptions, keywords = {}) {
  const entries = Object.entries(described);
  const categories = entries.map(([name, description]) => [
    name,
    { description, keywords: keywords[name], next: `answer-${name}` },
  ]);
  const replies = entries.map(([name]) => [`answer-${name}`, { kind: "reply", template: `About your ${name}.` }]);
  return flowOf({
    sort: { kind: "classify", categories: Object.fromEntries(categories) },
    ...Object.fromEntries(replies),
  });
}

/** Each sender's address tells the scripted model what the mail is about. */
async function startShop({ withModel = true, env = {}, keywords = {} } = {}) {
  const model = await startModelServer(({ user }) => {
    const [category, ...also] = /<([\w-]+)\./.exec(user)[1].split("-");
    return { json: { category, also } };
  });
  onTestFinished(model.stop);
  const app = await startApp({ flow: shopFlow(descriptions, keywords), env: { ...(withModel && model.env), ...env } });
  const random = randomFrom(1);
  let senders = 0;

  /** Returns their runs, each with its mail's topic. */
  async function receive(count, topics = TOPICS, write = (topic) => about(topic, random)) {
    const mails = Array.from({ length: count }, (_, at) => topics[at % topics.length]).map((topic) => ({
      topic,
      from: `${topic}.${++senders}@example.com`,
      text: write(topic),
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
  return { app, model, random, receive, learner, examples, caughtUp };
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
  // The answers come in no fixed order, which sways a learner that has only just enough of them.
  await receive(100, Object.keys(described));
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

const GIFTS = { kind: "classify", categories: { gift: { next: "wrap" } } };
const WRAP = { kind: "reply", template: "We wrap it.", send: "automatic" };

async function refundMail() {
  const shop = await startShop();
  const [run] = await shop.receive(1, ["refund-invoice"], () => "I want my money back. And send me the invoice.");
  const shown = async () => (await shop.app.call("getConversation", { id: run.conversationId })).run;
  const offered = async () => (await shown()).trace.findLast(({ kind }) => kind === "classify").categories;
  return { ...shop, run, shown, offered };
}

test("a correction can choose a category that was published after the mail's run", async () => {
  const { app, run, offered, examples } = await refundMail();
  const { delivery: _gone, ...kept } = descriptions;
  await publishFlow(app.store, app.flowId, shopFlow({ ...kept, gift: "Wants it wrapped" }), PERSON);
  expect(await offered()).toEqual(["refund", "invoice", "gift"]);
  expect(await app.call("correctCategory", { id: run.id, category: "gift" })).toMatchObject({ rerun: true });
  expect((await app.pendingDrafts()).map(({ text }) => text)).toEqual(["About your gift.\n\nAbout your invoice."]);
  expect(await examples()).toMatchObject([{ category: "gift", teacher: "person" }]);
});

test("a new category of a further Sort step is offered too, and its reply waits", async () => {
  const { app, run, offered, examples } = await refundMail();
  const flow = shopFlow();
  Object.assign(flow.steps, { sort: { ...flow.steps.sort, otherwise: "more" }, more: GIFTS, wrap: WRAP });
  await publishFlow(app.store, app.flowId, flow, PERSON);
  expect(await offered()).toEqual([...TOPICS, "gift"]);
  await app.call("correctCategory", { id: run.id, requests: [{ category: "gift" }] });
  await app.settle();
  expect(await app.pendingDrafts()).toMatchObject([{ text: "We wrap it." }]);
  expect((await examples()).at(-1)).toMatchObject({ step: "more", category: "gift", teacher: "person" });
});

test("once the mailbox has another flow, a correction runs on that one, and teaches it", async () => {
  const { app, run, shown, offered, examples } = await refundMail();
  const flow = flowOf({ topics: GIFTS, wrap: WRAP });
  const { flowId } = await createDraftFlow(app.store, flow, PERSON, [run.mailboxId]);
  await publishFlow(app.store, flowId, flow, PERSON);
  await app.call("setMailboxFlow", { id: run.mailboxId, flow: { id: flowId } });
  expect(await offered()).toEqual(["gift"]);
  expect(await app.call("correctCategory", { id: run.id, category: "gift" })).toMatchObject({ rerun: true });
  await app.settle();
  expect((await shown()).decision.requests).toMatchObject([{ category: "gift" }, { category: null, status: "open" }]);
  expect(await app.pendingDrafts()).toMatchObject([{ text: "We wrap it." }]);
  expect((await examples()).at(-1)).toMatchObject({ flowId, step: "topics", category: "gift" });
  expect(await app.store.db.select().from(evalCases)).toMatchObject([{ flowId, expected: { category: "gift" } }]);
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

test("a joint reply is learned as two requests, and approving it vouches for nothing", async () => {
  const { app, random, receive, examples } = await startShop();
  await receive(1, ["refund-invoice"], () => `${about("refund", random)} ${about("invoice", random)}`);
  const [{ id, revision }] = await app.pendingDrafts();
  await app.call("approveDraft", { id, revision });
  await vi.waitFor(() => expect(app.sentMail()).toHaveLength(1), { timeout: 30_000 });
  await app.settle();
  expect(await examples()).toMatchObject([
    { teacher: "model", reading: { requests: [{ category: "refund" }, { category: "invoice" }] } },
  ]);
});

test("examples from before mail was read for further requests still sort it", async () => {
  const { app, random, receive, caughtUp } = await startShop();
  await receive(75);
  await app.store.db.update(learnedExamples).set({ reading: null });
  await app.restart();
  await caughtUp();
  expect(learnedAmong(await receive(20)).length).toBeGreaterThan(10);
  const withMore = (topic) => `${about(topic, random)} Please change my address.`;
  expect(learnedAmong(await receive(1, TOPICS, withMore))).toEqual([]);
});

test("with no model, the history teaches it under any wording, and never overrules a person", async () => {
  const { app, random, receive, examples, caughtUp } = await startShop({ withModel: false });
  const earlier = await receive(60);
  await app.call("correctCategory", { id: earlier[0].id, category: "refund" });
  const stored = await app.store.db.select().from(messages).orderBy(messages.id);
  const past = earlier.map((run, at) => ({
    ...run,
    address: `${at}@example.com`,
    mail: stored[at].mail,
    category: run.topic,
  }));
  const step = { flowId: app.flowId, step: "sort", categories: TOPICS.map((name) => ({ name, description: "" })) };
  for (const _ of ["once", "again"]) await teachFromHistory(app.store, step, past);
  expect((await examples()).map(({ teacher }) => teacher)).toEqual(["person", ...Array(59).fill("history")]);
  await caughtUp();
  const later = learnedAmong(
    await receive(20, TOPICS, (topic) => `Good morning,\n${about(topic, random)}\nMany thanks`),
  );
  expect(later.length).toBeGreaterThan(10);
  expect(later.map(({ category }) => category)).toEqual(later.map(({ topic }) => topic));
});

async function shopWithTrustedKeyword() {
  const shop = await startShop({ keywords: { refund: ["refund"], invoice: ["invoice"] } });
  const write = () =>
    fill("{I want|Can I get|Please send} a refund for {the|my} {lamp|rug|tent|mug|hat} {now|today|soon}.", shop.random);
  const receive = (count) => shop.receive(count, ["refund"], write);
  const standing = async (actor) => (await shop.app.call("listKeywords", { id: shop.app.flowId }, actor)).items[0];
  expect(await standing()).toMatchObject({ step: "sort", keyword: "refund", standing: "on-trial", right: 0 });
  expect((await receive(20)).map(({ rung }) => rung)).toEqual(Array(20).fill("model"));
  await shop.caughtUp();
  expect(await standing()).toMatchObject({ standing: "trusted", right: 20, wrong: 0, examples: [] });
  return { ...shop, receive, standing };
}

test("a keyword that audits have proved decides, until people keep throwing out its drafts", async () => {
  const { app, receive, standing } = await shopWithTrustedKeyword();
  const decided = (await receive(16)).filter(({ rung }) => rung === "rule");
  expect(decided[0].state.trace[0].detail).toEqual({ keyword: "refund" });
  const drafts = await app.pendingDrafts();
  const [approved, touchedUp, rewritten, ...rejected] = decided
    .slice(0, 5)
    .map((run) => drafts.find(({ runId }) => runId === run.id));
  const edit = async ({ id }, text) => app.approve(await app.call("editDraft", { id, revision: 1, text }));
  const { right } = await standing();

  await app.call("approveDraft", { id: approved.id, revision: 1 });
  await edit(touchedUp, "About your refund, Dana.");
  await edit(rewritten, "We open at nine.");
  await app.settle();
  expect(await standing()).toMatchObject({ wrong: 1, examples: [{ checkedBy: "rewritten" }] });
  for (const { id, revision } of rejected) await app.call("rejectDraft", { id, revision });
  // Both can be undone for a few seconds.
  await vi.waitFor(async () => expect(await standing()).toMatchObject({ right: right + 1, wrong: 3 }), {
    timeout: 30_000,
  });

  await app.call("correctCategory", { id: decided[5].id, category: "delivery" });
  expect(await standing()).toMatchObject({
    standing: "stopped",
    examples: [
      { checkedBy: "corrected", answer: "delivery", conversationId: decided[5].conversationId },
      { checkedBy: "rejected", text: expect.stringContaining("a refund") },
      { checkedBy: "rejected" },
    ],
  });
  expect((await receive(10)).map(({ rung }) => rung)).not.toContain("rule");

  await app.store.db.update(flows).set({ shared: true });
  const outsider = { ...PERSON, mailboxIds: ["another"] };
  expect(await standing(outsider)).toMatchObject({ right: 0, wrong: 0, examples: [] });
});

test("SORTROOM_LEARNING=off sends every mail to the model and stores nothing", async () => {
  const { model, receive, examples } = await startShop({ env: { SORTROOM_LEARNING: "off" } });
  await receive(6);
  expect([model.requests.length, await examples()]).toEqual([6, []]);
});
