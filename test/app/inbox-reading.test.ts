import { expect, test } from "vitest";
import { PERSON, startApp, TOKEN } from "../support/app.ts";
import { DRAFTS_A_REPLY } from "../support/mailbox.ts";

const ASSISTANT = { ...PERSON, kind: "assistant", id: "helper", name: "Helper" };

const FORWARD = {
  from: "Karel Novy <karel@shop.example>",
  subject: "Fwd: Cracked teapot",
  text: `She is a nuisance, but please answer her.

---------- Forwarded message ---------
From: Olga Brandt <olga@example.com>
Date: Mon, 4 Jan 2027 at 08:15
Subject: Cracked teapot
To: <karel@shop.example>

My teapot has a crack.`,
};

async function forwarded() {
  const app = await startApp({ flow: DRAFTS_A_REPLY });
  const { messageId } = await app.receive(FORWARD);
  const [forward] = await app.conversations();
  return { app, forward, messageId };
}

test("a further Reply-To address is offered for Cc", async () => {
  const app = await startApp();
  await app.receive({ headers: { "Reply-To": "dana@example.com, Desk <desk@example.com>", Cc: "tom@example.com" } });
  expect((await app.conversations())[0]).toMatchObject({
    otherReplyTo: ["desk@example.com"],
    others: ["desk@example.com", "tom@example.com"],
  });
});

test("the customer in a colleague's forward is answered in her own conversation, with none of the colleague's words", async () => {
  const { app, forward, messageId } = await forwarded();
  const { id } = await app.call("answerForwarded", { id: forward.id });
  expect(await app.call("answerForwarded", { id: forward.id })).toMatchObject({ id });
  const hers = await app.call("getConversation", { id });
  expect(hers).toMatchObject({ address: "olga@example.com", place: "person", linked: [{ id: forward.id }] });
  expect(await app.call("getConversation", { id: forward.id })).toMatchObject({ place: "done", linked: [{ id }] });

  await app.approve(await app.call("editDraft", { id: hers.drafts[0].id, revision: 1, text: "A new one is coming." }));
  await app.settle();
  expect(app.sentMail()).toMatchObject([{ recipients: ["olga@example.com"], subject: "Re: Cracked teapot" }]);
  const sent = JSON.stringify(app.sentMail());
  for (const internal of ["nuisance", "karel", messageId]) expect(sent).not.toContain(internal);
  expect((await app.call("getConversation", { id })).place).toBe("done");
});

test("no assistant takes up a forward, and only a signed-in person sees one linked conversation with the other", async () => {
  const { app, forward } = await forwarded();
  await expect(app.call("answerForwarded", { id: forward.id }, ASSISTANT)).rejects.toMatchObject({ kind: "forbidden" });
  const { id } = await app.call("answerForwarded", { id: forward.id }, TOKEN);
  expect(JSON.stringify(await app.call("getConversation", { id }))).toContain("nuisance");
  for (const program of [TOKEN, ASSISTANT]) {
    const shown = JSON.stringify(await app.call("getConversation", { id }, program));
    for (const internal of ["nuisance", forward.id]) expect(shown).not.toContain(internal);
  }
});

test("a reply from somebody in Cc shows with the first conversation, both ways, and to people only", async () => {
  const app = await startApp();
  const { messageId } = await app.receive({ text: "Where is my order?", headers: { Cc: "tom@example.com" } });
  await app.receive({ from: "tom@example.com", subject: "Re: A question", text: "I ask too.", inReplyTo: messageId });
  const all = await app.conversations();
  const [dana, tom] = ["dana@", "tom@"].map((name) => all.find(({ address }) => address.startsWith(name)));
  expect(dana.linked).toMatchObject([{ id: tom.id, messages: [{ newText: "I ask too." }] }]);
  expect(tom.linked).toMatchObject([{ id: dana.id, messages: [{ newText: "Where is my order?" }] }]);
  expect((await app.call("getConversation", { id: tom.id }, ASSISTANT)).linked).toEqual([]);
});

test("a mail that forwards nothing has no such customer", async () => {
  const app = await startApp();
  await app.receive({});
  await expect(app.call("answerForwarded", { id: (await app.conversations())[0].id })).rejects.toMatchObject({
    problem: { code: "nothing-forwarded" },
  });
});
