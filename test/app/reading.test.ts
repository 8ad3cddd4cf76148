import { expect, test } from "vitest";
import { messages } from "#core/conversations/schema.ts";
import { enveloped, signed } from "../mail/wrappers.ts";
import { flowOf, startApp } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";

const QUESTIONS = "What is the order number?\nDo you want a refund?";
const SIGNATURE = "Tea Shop\nWe refund everything.";
const flow = flowOf({
  sort: {
    kind: "classify",
    categories: { refund: { keywords: ["refund"], next: "ask" }, broken: { keywords: ["broken"], next: "ask" } },
    otherwise: "echo",
  },
  ask: { kind: "reply", template: QUESTIONS },
  echo: { kind: "reply", template: "Seen: {{ mail.text }}" },
});

const quoting = (text) =>
  `Below.\n\nFra: Shop <${OUR_ADDRESS}>\nSendt: 4. maj 2026 09:00\nTil: Dana\nEmne: Re: A question\n\n${text}`;
const ANSWERED = quoting(QUESTIONS.replace("number?", "number? 30017"));
const draftTexts = async (app) => (await app.pendingDrafts()).map(({ text }) => text);
const ourReply = () => mailFrom({ from: OUR_ADDRESS, to: "dana@example.com", text: QUESTIONS });

async function withSettings(app, settings) {
  await app.call("updateMailbox", { id: app.mailboxId, settings });
  await app.restart();
}

test("the flow sees the answers in and below a quote of our reply, and none of our words or their older ones", async () => {
  const app = await startApp({ flow });
  await withSettings(app, { signature: SIGNATURE });
  await app.receive({ text: "The teapot came broken." });
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  const [sent] = app.sentMail();
  expect(sent.text).toMatch(/We refund everything.*> The teapot came broken/s);

  const text = `${quoting(sent.text.replace("number?", "number?\n30017"))}\n\nMy bank will hear of this.`;
  await app.receive({ subject: "Re: A question", text, inReplyTo: sent.messageId });
  await app.settle();
  expect(await draftTexts(app)).toEqual(["Seen: Below.\n\n30017\n\nMy bank will hear of this."]);
});

test("imported mail is compared with its own batch, but not with a later mail that quotes it", async () => {
  const app = await startApp({ flow });
  const ours = ourReply();
  const answer = mailFrom({ text: ANSWERED, inReplyTo: ours.messageId });
  const later = mailFrom({ text: quoting(ANSWERED), headers: { References: `${ours.messageId} ${answer.messageId}` } });
  await app.receive([later, ours, answer], { history: true });
  const rows = await app.store.db.select().from(messages);
  expect(rows.find(({ messageId }) => messageId === answer.messageId).mail.newText).toBe("Below.\n\n30017");
});

test("a quote is compared with our mail for someone in Cc, and not for a stranger who names it", async () => {
  const app = await startApp({ flow });
  const ours = mailFrom({
    from: OUR_ADDRESS,
    to: "dana@example.com",
    headers: { Cc: "ota@example.com" },
    text: QUESTIONS,
  });
  await app.receive(ours, { direction: "out" });
  for (const from of ["ota@example.com", "eve@example.net"])
    await app.receive({ from, text: ANSWERED, inReplyTo: ours.messageId });
  const rows = await app.store.db.select().from(messages);
  expect(Object.fromEntries(rows.map(({ from, mail }) => [from, mail.newText]))).toMatchObject({
    "ota@example.com": "Below.\n\n30017",
    "eve@example.net": "Below.",
  });
});

test("encrypted mail goes to a person and says why, whatever its subject", async () => {
  const app = await startApp({ flow });
  await app.receive(Buffer.from(enveloped({ Subject: "Refund" })));
  expect(await app.pendingDrafts()).toEqual([]);
  const [conversation] = await app.conversations("problem");
  expect(JSON.stringify(conversation)).toContain("mail-encrypted");
});

test("a file inside a wrapper can be downloaded and is forwarded", async () => {
  const app = await startApp({ flow: flowOf({ pass: { kind: "forward", to: "repairs@far.example" } }) });
  await app.receive(Buffer.from(signed("Content-Type: text/csv; name=cups.csv\n\n1,2")));
  const [{ id }] = await app.store.db.select().from(messages);
  const { download } = await app.call("getAttachment", { id, position: 0 });
  expect([download.name, Buffer.from(download.content).toString().trim()]).toEqual(["cups.csv", "1,2"]);
  for (const draft of await app.pendingDrafts()) await app.approve(draft);
  await app.settle();
  expect(app.sentMail()).toMatchObject([{ attachments: [{ filename: "cups.csv" }] }]);
});

test("a form's mail is in view, and is answered by itself only at the Reply-To of a listed form", async () => {
  const app = await startApp({ flow: flowOf({ thank: { kind: "reply", template: "Thank you.", send: "automatic" } }) });
  await withSettings(app, { forms: ["noreply@forms.example"] });
  const marks = { "List-Unsubscribe": "<https://forms.example/off>" };
  await app.receive([
    { from: "noreply@forms.example", headers: { ...marks, "Reply-To": "dana@example.com" } },
    { from: "noreply@other.example", headers: { ...marks, "Reply-To": "ota@example.com" } },
    { from: "noreply@forms.example", headers: marks },
  ]);
  await app.settle();
  expect(app.sentMail()).toHaveLength(1);
  expect((await app.pendingDrafts()).map(({ to }) => to).sort()).toEqual(["noreply@forms.example", "ota@example.com"]);
});
