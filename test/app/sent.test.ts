import { eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { messages } from "#core/conversations/schema.ts";
import { signatureToAdd } from "#engine/mail/own-signature.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { topicMails } from "#features/proposals/schema.ts";
import { offeredAnswers } from "#features/sent/schema.ts";
import { voiceOf } from "#features/sent/voice.ts";
import { startAgent } from "../support/agent.ts";
import { flowOf, startApp } from "../support/app.ts";
import { customers } from "../support/customers.ts";
import { startModelServer } from "../support/model-server.ts";
import { upload } from "../support/tables.ts";
import { exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

const WRAP = [["Do you offer gift wrapping?"], ["We gift wrap any order for free."]];
/** Every mail, and every fifth reply, has a marker of its own. */
const HISTORY = [...exchangesOn({ wrap: WRAP }, 4, 100), ...exchangesOn(SHOP, 20)].map((exchange, at) => ({
  ...exchange,
  text: exchange.text.replace("\n\nThanks", ` My code is ZQX${700 + at}.\n\nThanks`),
  reply: at % 5 ? exchange.reply : exchange.reply.replace("\n\nKind", ` Your voucher is ZQX${900 + at}.\n\nKind`),
}));

async function withHistory(app, history = HISTORY) {
  const { mailboxId } = app;
  await upload(app, "uploadHistory", { mailboxId }, mailsOf(history).mbox);
  const propose = () => app.call("proposeFromSent", { mailboxId });
  const drafts = async () => (await app.call("listKnowledgeDrafts")).items;
  const about = async (word) => (await drafts()).find(({ text }) => word.test(text));
  return { propose, drafts, about, stored: (table) => app.store.db.select().from(table) };
}

test("general answers are proposed once, to their mailbox, and never from held-back mail", async () => {
  const app = await startApp();
  const { propose, drafts, about, stored } = await withHistory(app);
  expect(await propose()).toEqual({
    proposed: 3,
    left: 0,
    style:
      'English: Open with "Hello [first name],". Write about 10 words, or more if the answer needs it. Close with "Kind regards,".',
    signature: "The Teashop team",
  });
  expect(await about(/wrap/)).toMatchObject({ title: WRAP[0][0], text: WRAP[1][0], mailboxIds: [app.mailboxId] });
  expect(SHOP.hours[1]).toContain((await about(/9/)).text);
  expect(SHOP.returns[1]).toContain((await about(/30/)).text);
  expect((await app.call("searchKnowledge", { q: "gift wrap" })).items).toEqual([]);
  const held = (await stored(topicMails)).flatMap(({ heldBack, messageId }) => (heldBack ? messageId : []));
  const used = (await stored(offeredAnswers)).flatMap(({ messageIds }) => messageIds);
  expect([held.length, used.filter((id) => held.includes(id))]).toEqual([16, []]);

  await app.call("acceptKnowledgeDraft", { id: (await about(/9/)).id });
  await app.call("dismissKnowledgeDraft", { id: (await about(/30/)).id });
  const reworded = { returns: [SHOP.returns[0], ["We take goods back for 30 days and refund the price."]] };
  await withHistory(app, exchangesOn(reworded, 20, 110));
  expect(await propose()).toMatchObject({ proposed: 0 });
  expect(await drafts()).toHaveLength(1);
});

test("what only the people of one company were told is not proposed", async () => {
  const app = await startApp();
  const colleagues = exchangesOn({ terms: [["What discount do we get?"], ["Trade orders get a fifth off."]] }, 4, 120);
  for (const { one } of colleagues) one.from = one.from.replace("example.com", "example.org");
  const { propose, about } = await withHistory(app, [...colleagues, ...HISTORY]);
  expect(await propose()).toMatchObject({ proposed: 3 });
  expect(await about(/fifth/)).toBeUndefined();
});

test("the agent gets the accepted answers and the style, and nothing of any other customer", async () => {
  const searches = ["gift wrap", "open weekdays", "return 30 days", "ZQX700 ZQX900 voucher code parcel subscription"];
  const { app, model, handle, turns } = await startAgent(({ results }) => {
    const looks = [
      ...searches.map((query) => ({ name: "search_knowledge", input: { query } })),
      { name: "read_thread", input: {} },
    ];
    const reply = { text: "We gift wrap any order for free.\n\nKind regards,\nThe Teashop team", reason: "Known." };
    return { calls: results.length === 0 ? looks : [{ name: "propose_reply", input: reply }] };
  });
  const { propose, drafts } = await withHistory(app);
  const { style, signature } = await propose();
  await app.call("updateMailbox", { id: app.mailboxId, settings: { style, signature } });
  for (const { id } of await drafts()) await app.call("acceptKnowledgeDraft", { id });

  const { draft } = await handle({ from: "Wanda Quill <wanda@example.net>", text: "Do you offer gift wrapping?" });
  expect(turns()[0].system).toContain(style);
  expect(turns().at(-1).results.join()).toContain(WRAP[1][0]);
  const shown = model.requests.map(({ text }) => text.replaceAll(searches[3], "")).join();
  const theirs = HISTORY.flatMap(({ one }) => [one.first, one.last, one.address]);
  expect(
    ["ZQX", "left this morning", "have cancelled it", ...theirs].filter((marker) => shown.includes(marker)),
  ).toEqual([]);

  await app.approve(draft);
  await app.settle();
  expect(app.sentMail()[0].text.match(/The Teashop team/g)).toHaveLength(1);
});

test("a Write step follows the style note", async () => {
  const model = await startModelServer(() => ({ json: { reply: "Ahoy.", reason: "Asked." } }));
  onTestFinished(model.stop);
  const app = await startApp({ flow: flowOf({ write: { kind: "write", instructions: "Answer." } }), env: model.env });
  await app.call("updateMailbox", { id: app.mailboxId, settings: { style: 'Open with "Ahoy".' } });
  await app.receive({});
  await app.settle();
  expect(model.requests[0].system).toContain('Open with "Ahoy".');
});

test("erasure takes back a waiting answer drawn from the person's mail, and their vectors", async () => {
  const app = await startApp();
  await app.call("setMailboxFlow", { id: app.mailboxId, flow: null });
  const { propose, about, stored } = await withHistory(app);
  await propose();
  const topics = (await app.call("listTopics")).items.map(({ id }) => ({ id }));
  const { flowId } = await app.call("acceptTopics", { topics });
  await app.call("publishFlow", { id: flowId, revision: (await app.call("getFlow", { id: flowId })).revision });
  await app.settle();
  const { address } = HISTORY[4].one;
  const vector = Buffer.from([1, 2, 3, 4]);
  await app.store.db
    .update(learnedExamples)
    .set({ encoder: "any", vector })
    .where(eq(learnedExamples.address, address));
  const vectors = async () => (await stored(learnedExamples)).filter((example) => example.encoder === "any");
  expect(await vectors()).toHaveLength(1);
  const ids = (await stored(messages)).flatMap((mail) => (mail.address === address ? mail.id : []));
  await app.call("dismissKnowledgeDraft", { id: (await about(/30/)).id });

  await app.call("eraseCorrespondent", { address });
  await app.call("eraseCorrespondent", { address: HISTORY[5].one.address });
  expect([await vectors(), await about(/9/)]).toEqual([[], undefined]);
  expect(JSON.stringify(await stored(offeredAnswers))).not.toMatch(new RegExp(ids.join("|")));
  expect(await propose()).toMatchObject({ proposed: 1 });
  expect([await about(/9/), await about(/30/)]).toEqual([expect.anything(), undefined]);
});

test("the style note names nobody, and the signature no single colleague", () => {
  const sent = customers(9).map(({ name, address, last }, at) => ({
    mail: { replyTo: { name, address }, subject: "", newText: "" },
    reply: `Dobrý den, pane ${last}e,\n\nzboží můžete vrátit do 30 dnů a peníze vám pošleme na účet.\n\nS pozdravem\n${["Alena", "Petr"][at % 2]}\n-- \nČajovna s.r.o.\nDlouhá 12, 110 00 Praha 1, tel. 222 333 444`,
  }));
  expect(voiceOf(sent, "cs")).toEqual({
    style:
      "Čeština: Začni „Dobrý den, pane [jméno],“. Oslovuj formálně („vy“). Piš asi 10 slov, nebo více, pokud to odpověď vyžaduje. Zakonči „S pozdravem“.",
    signature: "Čajovna s.r.o.\nDlouhá 12, 110 00 Praha 1, tel. 222 333 444",
  });
  expect(voiceOf(sent.slice(0, 2), "en")).toEqual({ style: "", signature: "" });
});

test.each([
  ["Yes.", "Teashop\nteashop.example"],
  ["Yes.\n\nRegards,\nTeashop\n", "teashop.example"],
  ["Yes.\n\nTeashop\n\nteashop.example", ""],
  ["Welcome to the Teashop", "Teashop\nteashop.example"],
])("below %j the signature adds %j", (text, added) => {
  expect(signatureToAdd(text, "Teashop\nteashop.example")).toBe(added);
});
