import { expect, onTestFinished, test } from "vitest";
import { auditionMails } from "#features/audition/schema.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { searchDueMailboxes } from "#features/proposals/schedule.ts";
import { flowOf, startApp } from "../support/app.ts";
import { customer } from "../support/customers.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { eventually } from "../support/mailbox.ts";
import { calling, replyingWith, startModelServer } from "../support/model-server.ts";
import { upload } from "../support/tables.ts";
import { tablesHolding } from "../support/traces.ts";
import { asMbox, exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

const ODD = ["whisks", "lanterns", "bicycles", "umbrellas", "violins"].map((thing, at) => ({
  one: customer(125 + at),
  text: `${thing}?`,
  reply: `${thing}.`,
}));

async function withHistory({ env = {}, exchanges = [...exchangesOn(SHOP, 30), ...ODD], more = () => [] } = {}) {
  const app = await startApp({ env });
  const { mailboxId } = app;
  await app.call("setMailboxFlow", { id: mailboxId, flow: null });
  const { asked, sent } = mailsOf(exchanges);
  await upload(app, "uploadHistory", { mailboxId }, asMbox([...sent, ...asked, ...more(sent)]));
  await searchDueMailboxes(app.store);
  async function audition(input = {}) {
    await app.call("startAudition", { mailboxId, ...input });
    const read = async () => (await app.call("getAudition", { mailboxId })).audition;
    await eventually(async () => (await read()).status).toBe("done");
    return { ...(await read()), mails: (await app.call("listAuditionMails", { mailboxId })).items };
  }
  async function acceptAll() {
    const { items } = await app.call("listTopics");
    return (await app.call("acceptTopics", { topics: items.map(({ id }) => ({ id })) })).flowId;
  }
  return { app, mailboxId, exchanges, audition, acceptAll };
}

test("the draft is tried on mail that it was not built from, changes nothing, and erasure reaches its drafts", async () => {
  const { app, mailboxId, exchanges, audition, acceptAll } = await withHistory();
  await expect(audition()).rejects.toMatchObject({ problem: { code: "audition-no-flow" } });
  await acceptAll();
  const { total, estimate, topics, routes, mails, outdated } = await audition();

  expect(topics.map(({ mails, tried }) => [mails, tried])).toEqual([...Array(4).fill([30, 6]), [5, 1]]);
  expect(total).toMatchObject({ tried: 25, drafted: 12, matching: 12, calls: 0, cost: 0 });
  expect(routes.map(({ route, tried }) => [route, tried])).toEqual([
    ["workflow", 12],
    ["person", 13],
  ]);
  expect(mails.find(({ topic }) => topic === "one-offs")).toMatchObject({ verdict: "no-draft", sent: "violins." });
  expect(estimate).toMatchObject({ mails: 125, draftedShare: 60 / 125, hoursSaved: (60 * 4 - 60 * 0.5) / 60 });
  expect((await app.call("getAudition", { mailboxId, writing: 10, checking: 0 })).audition.estimate.hoursSaved).toBe(
    10,
  );
  expect(outdated).toBe(false);

  const taught = (await app.store.db.select().from(learnedExamples)).map(({ messageId }) => messageId);
  expect([taught.length, mails.filter(({ id }) => taught.includes(id))]).toEqual([100, []]);
  expect([app.sentMail(), await app.pendingDrafts()]).toEqual([[], []]);

  const { one } = exchanges[116];
  expect(mails.find(({ from }) => from.includes(one.address)).draft).toContain(one.first);
  expect(await app.call("exportCorrespondent", { address: one.address }).then(JSON.stringify)).toContain(
    "audition_mails",
  );
  await app.call("eraseCorrespondent", { address: one.address });
  expect(await app.store.db.$count(auditionMails)).toBe(24);
  expect(await tablesHolding(app.store, new RegExp(one.address))).toEqual([]);
});

test("a held-back one-off has no say in the keywords, which would otherwise be sure to miss it", async () => {
  const keywordsOf = async ({ app }) => (await app.call("listTopics")).items.flatMap(({ keywords }) => keywords).sort();
  const keywords = await keywordsOf(await withHistory());
  expect(keywords).not.toEqual([]);
  const text = `Violins, violas, cellos and luthier vacancies in Cremona, Mittenwald, Mirecourt: ${keywords[0]}`;
  const exchanges = [...exchangesOn(SHOP, 30), ...ODD.with(-1, { ...ODD.at(-1), text })];
  expect(await keywordsOf(await withHistory({ exchanges }))).toEqual(keywords);
});

test("a template is no match where the team told the customer about their own case", async () => {
  const { app, audition } = await withHistory();
  const definition = flowOf({ reply: { kind: "reply", template: "Your order usually leaves in the morning." } });
  const { id: flowId } = await app.call("createFlow", { definition });
  const { mails } = await audition({ flowId });
  const parcels = mails.filter(({ question }) => question.includes("parcel"));
  expect(parcels.map(({ verdict }) => verdict)).toEqual(Array(6).fill("lacks-facts"));
});

test("a model gets only the calls that were allowed and no later mail, and its drafts are paid for once", async () => {
  const model = await startModelServer(({ critic, results }) =>
    critic
      ? { json: { problems: [] } }
      : results.length === 0
        ? calling("read_thread")
        : replyingWith("We are open from 9 to 5 on weekdays."),
  );
  onTestFinished(model.stop);
  const exchanges = exchangesOn({ hours: SHOP.hours }, 15);
  const { from } = exchanges[0].one;
  const more = ([answer]) => {
    const at = (hours) => ({ Date: new Date(Date.now() - 1e9 + hours * 3_600_000).toUTCString() });
    const again = mailFrom({ from, text: "And at Easter?", inReplyTo: answer.messageId, headers: at(2) });
    const text = "Closed for the egg hunt.";
    return [again, mailFrom({ from: OUR_ADDRESS, to: from, text, inReplyTo: again.messageId, headers: at(3) })];
  };
  const { app, audition } = await withHistory({ env: model.env, exchanges, more });
  const definition = flowOf({ agent: { kind: "agent", instructions: "Answer." } });
  const { id: flowId } = await app.call("createFlow", { definition });

  const free = await audition({ flowId });
  expect([free.total.tried, free.total.unknown, free.estimate.cost, model.requests.length]).toEqual([4, 4, null, 0]);
  const cut = await audition({ flowId, allowedCalls: 1 });
  expect([cut.total.unknown, cut.spent.calls, cut.problem, model.requests.length]).toEqual([4, 1, null, 1]);

  const paid = await audition({ flowId, allowedCalls: 50 });
  expect(paid.routes).toMatchObject([{ route: "agent", drafted: 4, matching: 3 }]);
  expect(paid.spent.calls).toBe(model.requests.length - 1);
  const followUp = model.requests.findLast(({ text }) => text.includes("Easter"));
  expect(followUp.text).toContain("from 9 to 5");
  expect(model.requests.filter(({ text }) => text.includes("egg hunt"))).toEqual([]);
  expect(model.requests.filter(({ text }) => text.includes("Kind regards") && !text.includes("Easter"))).toEqual([]);

  const again = await audition({ flowId });
  expect([again.total, again.spent.calls]).toEqual([paid.total, 0]);
});
