import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import * as versions from "#core/runs/versions.ts";
import { sampleOf } from "#features/audition/sample.ts";
import { Replica } from "#features/learning/replica.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { searchDueMailboxes } from "#features/proposals/schedule.ts";
import { topicMails } from "#features/proposals/schema.ts";
import { startApp } from "../support/app.ts";
import { customer } from "../support/customers.ts";
import { startModelServer } from "../support/model-server.ts";
import { upload } from "../support/tables.ts";
import { exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

const EXCHANGES = exchangesOn(SHOP, 30);

async function withHistory(env = {}) {
  const app = await startApp({ env });
  await app.call("setMailboxFlow", { id: app.mailboxId, flow: null });
  await upload(app, "uploadHistory", { mailboxId: app.mailboxId }, mailsOf(EXCHANGES).mbox);
  await searchDueMailboxes(app.store);
  const list = async () => (await app.call("listTopics")).items;
  const items = await list();
  const [hours, returns, parcel, cancel] = [/open/, /return/, /parcel/, /subscription/].map((word) =>
    items.find(({ description }) => word.test(description)),
  );
  return { app, list, hours, returns, parcel, cancel };
}

test("accepted topics make one flow, which drafts the first new mail with no model, and erasure reaches what it learned", async () => {
  const { app, hours, returns, parcel, cancel } = await withHistory();
  await app.call("editTopic", { id: hours.id, name: "Opening hours", template: "From 9 to 5." });
  await expect(app.call("acceptTopics", { topics: [{ id: hours.id, seen: hours.updatedAt }] })).rejects.toMatchObject({
    kind: "conflict",
  });
  const { flowId, step } = await app.call("acceptTopics", { topics: [{ id: hours.id }] });
  expect(await app.call("acceptTopics", { topics: [returns, parcel, cancel].map(({ id }) => ({ id })) })).toMatchObject(
    { flowId },
  );
  const { definition, revision } = await app.call("getFlow", { id: flowId });
  expect(definition.steps[step]).toEqual({ kind: "reply", template: "From 9 to 5." });
  expect(definition.steps.sort.categories[cancel.name].route).toBe("person");
  await app.call("publishFlow", { id: flowId, revision });
  await app.settle();

  const stored = (table) => app.store.db.select().from(table);
  const held = (await stored(topicMails)).filter(({ heldBack }) => heldBack).map(({ messageId }) => messageId);
  const taught = (await stored(learnedExamples)).map(({ messageId }) => messageId);
  expect([held.length, taught.length, taught.filter((id) => held.includes(id))]).toEqual([24, 96, []]);

  const texts = [
    "Hi,\n\nAre you open on Saturday?\n\nCheers",
    "Where is my parcel now?",
    "Do you sell whisks?",
    "Can I return a gift?",
  ];
  await app.receive(texts.map((text, at) => ({ from: customer(130 + at).from, text })));
  await app.settle();
  expect((await app.pendingDrafts()).map(({ text }) => text)).toEqual([
    "From 9 to 5.",
    expect.stringContaining("30 days"),
  ]);

  await app.call("eraseCorrespondent", { address: EXCHANGES[0].one.address });
  expect(await stored(topicMails)).toHaveLength(119);
  expect((await stored(learnedExamples)).map(({ address }) => address)).not.toContain(EXCHANGES[0].one.address);
});

test("a merge, a skip and the model's names outlast later searches, and a merge can be undone", async () => {
  const named = ({ text }) => ({
    json: {
      topics: [{ number: 1, name: "Parcels", description: text.includes("parcel") ? "Asks for a parcel." : "?" }],
    },
  });
  const model = await startModelServer(named);
  onTestFinished(model.stop);
  const { app, list, hours, returns, parcel, cancel } = await withHistory(model.env);
  await app.call("mergeTopics", { id: returns.id, into: hours.id });
  await app.call("dismissProposal", { id: cancel.id });
  await app.call("nameTopics");
  await app.call("findProposals");
  expect((await list()).map(({ id, mails, status }) => [id, mails, status]).sort()).toEqual(
    [
      [hours.id, 60, "open"],
      [parcel.id, 30, "open"],
      [cancel.id, 30, "dismissed"],
    ].sort(),
  );
  expect((await list()).find(({ id }) => id === parcel.id)).toMatchObject({
    name: "Parcels",
    description: "Asks for a parcel.",
  });
  await expect(app.call("editTopic", { id: parcel.id, route: "template" })).rejects.toMatchObject({
    problem: { code: "topic-needs-template" },
  });

  await app.call("restoreProposal", { id: hours.id });
  expect((await list()).map(({ mails }) => mails)).toEqual([30, 30, 30, 30]);
});

test.each([
  ["en", "gift wrap"],
  ["cs", "Dobrý den,\n\ndárkové balení je u nás zdarma."],
])("the sample mailbox's history in %s has topics too, and mail to audition them on", async (language, words) => {
  const app = await startApp();
  await app.call("addSampleMailbox", { language });
  const { id: mailboxId } = (await app.call("listMailboxes")).items.find(({ sample }) => sample);
  // The worker cannot search the history before this commits.
  await app.store.transaction(async () => {
    await app.call("importHistory", { mailboxId, language });
    expect(await app.call("listTopics", { mailboxId })).toMatchObject({ searching: true });
  });
  await app.settle();
  await searchDueMailboxes(app.store);
  const route = "template";
  const topics = await app.call("listTopics", { mailboxId });
  expect(topics).toMatchObject({ searching: false, items: [{ route }, { route }, { route }] });
  expect(topics.items.map(({ template }) => template).join()).toContain(words);
  expect((await sampleOf(app.store, mailboxId)).mails).toHaveLength(12);
});

test("with no model, a mail that comes right after publishing waits for a learner that is slow to build", async () => {
  const { app, list } = await withHistory();
  const { catchUp } = Replica.prototype;
  const slow = vi.spyOn(Replica.prototype, "catchUp").mockImplementation(async function (store) {
    if (this.behind) await sleep(1200);
    return catchUp.call(this, store);
  });
  onTestFinished(() => slow.mockRestore());
  const { flowId, revision } = await app.call("acceptTopics", { topics: (await list()).map(({ id }) => ({ id })) });
  // The worker is also slow to find out what there is to build.
  const { publishedVersion } = versions;
  const slowly = (...given) => sleep(300).then(() => publishedVersion(...given));
  app.store.subscribe("flows", () => vi.spyOn(versions, "publishedVersion").mockImplementationOnce(slowly));
  await app.call("publishFlow", { id: flowId, revision });
  await app.receive([{ from: customer(130).from, text: "Are you open late?" }]);
  await app.settle();
  expect(await app.pendingDrafts()).toMatchObject([{ rung: "learned", text: expect.stringContaining("weekdays") }]);
});
