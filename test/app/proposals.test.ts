import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { mailboxById } from "#core/conversations/rows.ts";
import { messages } from "#core/conversations/schema.ts";
import { keywordFinder } from "#engine/steps/keywords.ts";
import * as exchanges from "#features/proposals/exchanges.ts";
import { searchDueMailboxes } from "#features/proposals/schedule.ts";
import { searchProposals } from "#features/proposals/search.ts";
import { fold } from "#platform/base/text.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import {
  approveAll,
  askingAboutOrder,
  customer,
  customers,
  ORDER_TEMPLATE,
  orderAnswer,
  ordersOf,
} from "../support/customers.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";
import { addTable, upload } from "../support/tables.ts";

const PEOPLE = customers(14);
const HOURS = "We are open on weekdays from nine to five, and on Saturdays until noon.";
const ASSISTANT = { ...PERSON, kind: "assistant" };

const search = (app) => app.call("findProposals").then(async () => (await app.call("listProposals")).items);

async function publish(app, flowId) {
  await app.call("publishFlow", { id: flowId, revision: (await app.call("getFlow", { id: flowId })).revision });
}

/** The shop answered these from another mail program, before Sortroom. */
async function importHistory(app, pairs) {
  const received = pairs.map(([mail]) => mailFrom(mail));
  const receivedAt = Date.now() - 1e8;
  await app.receive(received, { history: true, receivedAt });
  const sent = pairs.map(([{ from }, text], at) => ({
    from: OUR_ADDRESS,
    to: from,
    text,
    inReplyTo: received[at].messageId,
  }));
  await app.receive(sent, { history: true, direction: "out", receivedAt: receivedAt + 1e6 });
}

test("the agent's answers behind a category become a branch, which passes on what it cannot answer", async () => {
  const model = await startModelServer(({ tools, text, schema }) =>
    tools.length > 0
      ? replyingWith(orderAnswer(PEOPLE.find(({ order }) => text.includes(order)) ?? customer(99)))
      : sortingInto(schema.properties.category.enum[0]),
  );
  onTestFinished(model.stop);
  const sort = { kind: "classify", categories: { orders: { keywords: ["order"], next: "agent" } } };
  const flow = flowOf({ sort, agent: { kind: "agent", instructions: "Help." } });
  const app = await startApp({ flow, env: { ...model.env, SORTROOM_MODEL_PRICE: "1/2", SORTROOM_LEARNING: "off" } });
  await addTable(app, ordersOf(PEOPLE));
  await app.receive(PEOPLE.slice(0, 10).map(askingAboutOrder));
  await app.settle();
  expect(await search(app)).toEqual([]);

  await approveAll(app);
  const [{ id, suggestion, updatedAt }] = await search(app);
  const { total } = await app.call("getInsights");
  expect(suggestion.branches).toMatchObject([
    {
      template: ORDER_TEMPLATE,
      keywords: [],
      lookups: [{ table: "orders", column: "order" }],
      replay: { tried: 10, drafted: 10 },
      monthly: { mails: 10, calls: total.calls, cost: expect.closeTo(total.cost, 6) },
    },
  ]);
  const stored = JSON.stringify(suggestion).toLowerCase();
  for (const { first, last, parcel } of PEOPLE)
    for (const detail of [first, last, parcel]) expect(stored).not.toContain(detail.toLowerCase());

  const { items } = await app.call("getProposalExamples", { id });
  expect(items.map(({ drafted }) => drafted)).toEqual(items.map(({ sent }) => sent));
  await app.call("setSenderRule", { id: items[0].conversationId, noModel: true });
  await app.store.db.delete(messages).where(eq(messages.conversationId, items[1].conversationId));
  expect((await app.call("getProposalExamples", { id }, ASSISTANT)).items).toHaveLength(items.length - 2);
  const outsider = { ...PERSON, mailboxIds: [] };
  expect((await app.call("listProposals", {}, outsider)).items).toEqual([]);
  await expect(app.call("getProposalExamples", { id }, outsider)).rejects.toMatchObject({ kind: "missing" });
  await expect(app.call("acceptProposal", { id, seen: updatedAt - 1 })).rejects.toMatchObject({ kind: "conflict" });

  expect(await app.call("acceptProposal", { id, seen: updatedAt })).toMatchObject({ published: false });
  expect((await app.call("listFlowVersions", { id: app.flowId })).total).toBe(1);
  await publish(app, app.flowId);
  const [known, stranger] = [PEOPLE[12], { ...PEOPLE[13], from: "thief@example.org" }];
  await app.receive([askingAboutOrder(known), askingAboutOrder(stranger)]);
  await app.settle();
  const rungs = Object.fromEntries((await app.pendingDrafts()).map(({ to, rung }) => [to, rung]));
  expect(rungs).toEqual({ [known.address]: "model", "thief@example.org": "agent" });
  expect((await app.pendingDrafts()).find(({ to }) => to === known.address).text).toBe(orderAnswer(known));
  expect(await search(app)).toEqual([]);
});

test("imported history gives a first flow, whose keywords draft the next such mail with no model", async () => {
  const app = await startApp();
  await app.call("setMailboxFlow", { id: app.mailboxId, flow: null });
  const [askers, visitors] = [customers(40), customers(40, 40)];
  await addTable(app, ordersOf([...askers, customer(90)]));
  await importHistory(app, [
    ...askers.map((one, number) => [askingAboutOrder(one, number), orderAnswer(one)]),
    ...visitors.map(({ from }) => [
      { from, text: "What are your opening hours?" },
      `${HOURS}\n\n-- \nAlena, 601 222 333`,
    ]),
  ]);
  const found = await search(app);
  expect(found.map(({ suggestion }) => suggestion.branches[0].template).sort()).toEqual([ORDER_TEMPLATE, HOURS]);

  await publish(app, (await app.call("acceptTopics", { topics: found.map(({ id }) => ({ id })) })).flowId);
  await app.receive([
    askingAboutOrder(customer(90)),
    { text: "Hi! What are your opening hours?" },
    { text: "My kettle leaks." },
  ]);
  await app.settle();
  expect((await app.pendingDrafts()).map(({ text }) => text)).toEqual([orderAnswer(customer(90)), HOURS]);
  expect(await app.conversations("person")).toHaveLength(1);
});

test.each([
  ["went to a person", "My parcel is lost. Where is my order now? Any news about order?", {}],
  ["nobody answered", "Where is my order? Any news about order? It is lost.", { history: true }],
  ["says it late", `${"So sad. ".repeat(500)} Where is my order? Any news about order?`, { history: true }],
])("no keyword is proposed that is also in mail which %s", async (_which, text, how) => {
  const app = await startApp();
  const askers = customers(120);
  await addTable(app, ordersOf(askers));
  await importHistory(app, [
    ...askers.map((one, number) => [askingAboutOrder(one, number), orderAnswer(one)]),
    ...customers(40, 200).map(({ from }) => [{ from, text: "What are your opening hours?" }, HOURS]),
  ]);
  const branch = async (template) =>
    (await search(app)).flatMap(({ suggestion }) => suggestion.branches).find((one) => one.template === template);
  expect((await branch(ORDER_TEMPLATE)).replay).toMatchObject({ byKeyword: 120, others: 32 });

  const lost = customers(8, 300).map(({ from }) => ({ from, subject: "My order", text }));
  await app.receive(lost, how);
  await app.settle();
  const { keywords, replay } = await branch(ORDER_TEMPLATE);
  expect(keywordFinder(keywords)(fold(`My order\n${text}`))).toBeUndefined();
  expect(replay.others).toBe(40);
});

test("an uploaded Czech mbox is searched unasked, without its quotes and names, and the mailbox keeps its flow", async () => {
  const app = await startApp();
  const answer = (order) => `fakturu k objednávce ${order} najdete ve svém účtu. Pokud ji tam nevidíte, napište nám.`;
  const mbox = customers(9).flatMap(({ from, last, order }) => {
    const text = `Dobrý den, prosím o fakturu k objednávce č. ${order}.`;
    const asked = mailFrom({ from, subject: "Faktura", text });
    const quote = `Dne 3. 2. 2026 v 9:15 ${from} napsal(a):\n> ${text}`;
    const reply = `Dobrý den, pane ${last}e,\n\n${answer(order)}\n\nS pozdravem\nAlena\n\n${quote}`;
    const sent = mailFrom({
      from: OUR_ADDRESS,
      to: from,
      subject: "Re: Faktura",
      text: reply,
      inReplyTo: asked.messageId,
    });
    return [asked, sent].map((mail) => `From someone Tue Feb  3 09:15:00 2026\r\n${mail}\r\n`);
  });
  await upload(app, "uploadHistory", { mailboxId: app.mailboxId }, mbox.join(""));
  await searchDueMailboxes(app.store);
  const [{ id, suggestion }] = (await app.call("listProposals")).items;
  const template = `Dobrý den,\n\n${answer("{{ order_number }}")}\n\nS pozdravem\nAlena`;
  expect(suggestion).toMatchObject({ kind: "first-flow", branches: [{ language: "cs", template }] });
  const { flowId, mailboxes } = await app.call("acceptProposal", { id });
  expect(mailboxes).toEqual([]);
  await publish(app, flowId);
});

test("a search that is asked for during another one sees the mail that came meanwhile", async () => {
  const app = await startApp();
  const [read, imported] = [Promise.withResolvers(), Promise.withResolvers()];
  const { correspondenceOf } = exchanges;
  vi.spyOn(exchanges, "correspondenceOf").mockImplementationOnce(async (...given) => {
    const before = await correspondenceOf(...given);
    read.resolve();
    return imported.promise.then(() => before);
  });
  const mailbox = await mailboxById(app.store, app.mailboxId);
  const earlier = searchProposals(app.store, mailbox);
  await read.promise;
  await importHistory(
    app,
    customers(10).map(({ from }) => [{ from, text: "What are your opening hours?" }, HOURS]),
  );

  const later = searchProposals(app.store, mailbox);
  imported.resolve();
  await Promise.all([earlier, later]);

  expect((await app.call("listProposals")).items).toMatchObject([{ suggestion: { branches: [{ template: HOURS }] } }]);
});

test("a dismissed proposal stays dismissed as more such mail comes, until it is restored", async () => {
  const app = await startApp();
  async function answerByHand(people, text) {
    await app.receive(people.map(({ from }) => ({ from, text: "What are your opening hours?" })));
    for (const { id } of await app.conversations("person")) await app.call("writeReply", { id, text });
    await approveAll(app);
  }
  await answerByHand(customers(8), HOURS);
  const [{ id, suggestion }] = await search(app);
  expect(suggestion).toMatchObject({
    kind: "category",
    branches: [{ template: HOURS, monthly: { byPeople: 8, calls: 0 } }],
  });
  await app.call("dismissProposal", { id });
  await answerByHand(customers(10, 20), HOURS.replace("noon", "twelve"));
  expect(await search(app)).toEqual([]);
  await expect(app.call("acceptProposal", { id })).rejects.toMatchObject({ problem: { code: "proposal-decided" } });

  await app.call("restoreProposal", { id });
  expect(await search(app)).toMatchObject([{ id }]);
  await app.call("acceptProposal", { id });
  await publish(app, app.flowId);
});

test("a template that people rewrite alike is changed, and one that they rewrite each time anew goes to the agent", async () => {
  const categories = { hours: { keywords: ["open"], next: "hours" }, advice: { keywords: ["advice"], next: "advice" } };
  const flow = flowOf({
    sort: { kind: "classify", categories },
    hours: { kind: "reply", template: "Hello {{ sender.name }},\n\nWe are open all day." },
    advice: { kind: "reply", template: "Please see our website." },
  });
  const app = await startApp({ flow });
  const tips = [
    "Use cooler water.",
    "Sencha suits mornings.",
    "Never soap a clay pot.",
    "Try two spoons.",
    "Oolong, surely.",
    "Keep it dark.",
  ];
  const people = customers(12);
  await app.receive(people.map(({ from }, number) => ({ from, text: number < 6 ? "Any advice?" : "Are you open?" })));
  await approveAll(app, ({ to }) => {
    const number = people.findIndex(({ address }) => address === to);
    return tips[number] ?? `Hello ${people[number].name},\n\n${HOURS}`;
  });
  const found = await search(app);
  expect(found.map(({ suggestion }) => suggestion.rewrite)).toMatchObject([
    { step: "hours", changed: 6, template: `Hello {{ sender.name }},\n\n${HOURS}` },
    { step: "advice", changed: 6, template: null },
  ]);
  expect((await app.call("getProposalExamples", { id: found[1].id })).items[0].drafted).toBe("Please see our website.");
  for (const { id } of found) await app.call("acceptProposal", { id });
  expect((await app.call("getFlow", { id: app.flowId })).definition.steps).toMatchObject({
    hours: { template: expect.stringContaining(HOURS) },
    advice: { kind: "agent" },
  });
});
