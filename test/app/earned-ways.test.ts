import { expect, onTestFinished, test } from "vitest";
import { reviewDecision, reviewPromotions } from "#features/auto-send/review.ts";
import { promotions } from "#features/auto-send/schema.ts";
import { flowOf, startApp } from "../support/app.ts";
import { approveAll, customers } from "../support/customers.ts";
import { edited, publish, renamed } from "../support/flow-edits.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";

const contains = (value) => ({ conditions: [{ field: "text", test: "contains", value }] });
const FLOW = flowOf({
  guard: { kind: "if", branches: [{ ...contains("lawyer"), next: "legal" }], otherwise: "sort" },
  legal: { kind: "person" },
  sort: {
    kind: "classify",
    categories: {
      hours: { description: "Opening hours", keywords: ["open", "closed"], next: "tell" },
      lost: { description: "A lost parcel", keywords: ["lost"], next: "legal" },
      visit: { description: "Wants to visit", keywords: ["visit"], next: "tell" },
    },
  },
  tell: { kind: "reply", template: "We are open from 9 to 5." },
});
const OPEN = "When are you open?";

async function startShop(text = OPEN, env = {}) {
  const app = await startApp({ flow: FLOW, env });
  await app.call("setEarningRules", { threshold: 0.8, spotChecks: 0.02 });
  let asked = 0;
  async function ask(text, count) {
    asked += count;
    await app.receive(customers(count, asked - count).map(({ from }) => ({ from, text })));
    await app.settle();
  }
  const card = async () => (await app.call("listEarnedSending")).items.find(({ rungs }) => rungs.length > 0);
  async function promote() {
    const { rungs, ...route } = await card();
    await app.call("promoteTemplate", { ...route, ...rungs.find(({ status }) => status === "ready") });
  }
  /** With five mails, spot checks would hold them all once in 300 million times. */
  async function sendsItself(text) {
    const sent = app.sentMail().length;
    await ask(text, 5);
    return app.sentMail().length > sent;
  }
  await ask(text, 11);
  await approveAll(app);
  return { app, ask, card, promote, sendsItself };
}

const withParcel = edited(FLOW, ({ sort }) => sort.categories.hours.keywords.push("parcel"));

test("a new keyword waits and earns its own record, while the old ones go on sending", async () => {
  const { app, ask, card, promote, sendsItself } = await startShop();
  await promote();
  await publish(app, withParcel);
  expect(await sendsItself("Where is my parcel?")).toBe(false);
  expect(await sendsItself("Are you closed today?")).toBe(true);

  await ask("My parcel, please", 6);
  await approveAll(app);
  expect((await card()).rungs).toMatchObject([
    { status: "promoted", ways: [{ keywords: ["open", "closed"] }] },
    { status: "ready", unedited: 11, ways: [{ keywords: ["parcel"], exits: [{ en: "hours" }] }] },
  ]);
  await promote();
  expect([await sendsItself("Where is my parcel?"), await sendsItself(OPEN)]).toEqual([true, true]);
});

test("a keyword added just before the promotion gets none of the old record, and its rejection demotes nothing", async () => {
  const { app, promote, sendsItself } = await startShop();
  await publish(app, withParcel);
  await promote();
  expect(await sendsItself("Where is my parcel?")).toBe(false);
  const [{ id }] = await app.pendingDrafts();
  await app.call("rejectDraft", { id, revision: 1 });
  await reviewDecision(app.store, (await app.drafts("rejected"))[0]);
  await reviewPromotions(app.store);
  expect(await sendsItself(OPEN)).toBe(true);
});

test("no other way into the template inherits its trust", async () => {
  const { app, promote, sendsItself } = await startShop();
  await promote();
  const ways = [
    ["a category that nobody judged", () => {}, "May I visit?"],
    ["a new category", ({ sort }) => (sort.categories.tea = { keywords: ["tea"], next: "tell" }), "Any tea?"],
    ["a rewired category", ({ sort }) => (sort.categories.lost.next = "tell"), "It is lost"],
    ["otherwise", ({ sort }) => (sort.otherwise = "tell"), "Hello"],
    ["a new branch", ({ guard }) => guard.branches.push({ ...contains("mug"), next: "tell" }), "A mug"],
    ["a changed condition", ({ guard }) => (guard.branches[0].conditions[0].value = "court"), "Open up. My lawyer."],
    ["a rival keyword gone", ({ sort }) => (sort.categories.lost.keywords = []), "It came open, and half is lost"],
  ];
  for (const [name, edit, text] of ways) {
    await publish(app, edited(FLOW, edit));
    expect([name, await sendsItself(text)]).toEqual([name, false]);
  }
});

test("renames and unrelated edits keep the trust and the record", async () => {
  const { app, card, promote, sendsItself } = await startShop();
  await promote();
  const grown = edited(FLOW, (steps) => {
    steps.guard.branches.unshift({ ...contains("court"), next: "legal" });
    steps.sort.categories.tea = { keywords: ["tea"], next: "legal" };
    steps.sort.categories.lost.keywords = ["missing"];
    steps.sort.categories.hours.next = "mark";
    steps.mark = { kind: "label", label: "Hours", next: "tell" };
  });
  await publish(app, renamed(grown, { guard: "Check", sort: "Topic", tell: "Answer", hours: "times" }));
  await reviewPromotions(app.store);
  expect(await sendsItself(OPEN)).toBe(true);
  expect(await card()).toMatchObject({
    step: "Answer",
    rungs: [{ status: "promoted", unedited: 11, ways: [{ exits: [{ en: "times" }] }] }],
  });
  await app.call("demoteTemplate", { ...(await card()), rung: "rule" });
  expect(await sendsItself(OPEN)).toBe(false);
});

test("on the model's rung, trust follows the description and the rival categories", async () => {
  const model = await startModelServer(({ schema }) => sortingInto(schema.properties.category.enum[0]));
  onTestFinished(model.stop);
  const SUNDAY = "Is anybody in on Sunday?";
  const { app, promote, sendsItself } = await startShop(SUNDAY, { ...model.env, SORTROOM_LEARNING: "off" });
  await promote();
  expect(await sendsItself(OPEN)).toBe(false);
  for (const [flow, trusted] of [
    [renamed(withParcel, { hours: "times", lost: "missing" }), true],
    [edited(FLOW, ({ sort }) => (sort.categories.lost.description = "A parcel that never came")), true],
    [edited(FLOW, ({ sort }) => (sort.categories.hours.description = "Any question")), false],
    [edited(FLOW, ({ sort }) => delete sort.categories.lost), false],
  ]) {
    await publish(app, flow);
    expect(await sendsItself(SUNDAY)).toBe(trusted);
  }
});

test("a promotion stored without its ways holds for those on which it was earned", async () => {
  const { app, promote, sendsItself } = await startShop();
  await promote();
  await publish(app, withParcel);
  await app.store.db.update(promotions).set({ ways: null });
  await app.restart();
  expect([await sendsItself(OPEN), await sendsItself("Where is my parcel?")]).toEqual([true, false]);
});
