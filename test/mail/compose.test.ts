import { expect, test } from "vitest";
import { isAddress } from "#engine/mail/address.ts";
import { composeMail, forwardSubject, newMessageId, replySubject } from "#engine/mail/compose.ts";
import { readContent } from "#engine/mail/content.ts";
import { letter, OURS, read } from "./letters.ts";

const REPLY = {
  from: { name: "Čajovna, s.r.o.", address: OURS },
  to: [{ name: 'Dana "D" Kroupa', address: "dana@home.example" }],
  subject: "Re: Prasklá konvice",
  text: "Pošleme novou.",
  messageId: "<answer@shop.example>",
  date: Date.UTC(2026, 4, 6),
};

test("a reply is threaded, signed and quoted in the sender's language", async () => {
  const question = await read(letter({ References: "<first@home.example>" }));
  const reply = { ...REPLY, answering: question, quote: question, signature: "Čajovna" };
  const sent = await read(await composeMail({ ...reply, language: "cs" }));
  expect(sent).toMatchObject({
    ...REPLY,
    references: ["<first@home.example>", "<teapot@home.example>"],
    text: "Pošleme novou.\n\n-- \nČajovna\n\nDne 5. 5. 2026 v 08:30 UTC Dana Kroupa <dana@home.example> napsal(a):\n> The lid arrived in two pieces.",
  });
  expect((await read(await composeMail(reply))).text).toContain("On Tue, 05 May 2026 at 08:30 UTC, Dana Kroupa");
});

test("only automatic mail says so", async () => {
  const marks = "Auto-Submitted: auto-replied\r\nX-Auto-Response-Suppress: All\r\n";
  expect(String(await composeMail({ ...REPLY, autoSubmitted: "auto-replied" }))).toContain(marks);
  expect(String(await composeMail(REPLY))).not.toContain("Auto-");
});

test("a mail without a Message-ID is answered without In-Reply-To", async () => {
  const sent = await composeMail({ ...REPLY, answering: { messageId: null, references: [] } });
  expect(String(sent)).not.toMatch(/In-Reply-To|References/);
});

test("a long thread keeps its first and its latest references", async () => {
  const references = Array.from({ length: 300 }, (_, n) => `<${n}@x>`);
  const sent = await read(await composeMail({ ...REPLY, answering: { messageId: "<last@x>", references } }));
  expect(sent.references).toEqual(["<0@x>", ...references.slice(-18), "<last@x>"]);
});

test("attachments arrive intact, and the Sent copy has the same bytes", async () => {
  const attachments = [
    { name: "účtenka č. 1.pdf", type: "application/pdf", bytes: Buffer.from([0, 255, 13, 10, 10]) },
    { name: "question.eml", type: "message/rfc822", bytes: Buffer.from(letter()) },
  ];
  const sent = await composeMail({ ...REPLY, attachments });
  expect((await readContent(sent)).attachments).toMatchObject(attachments);
  expect(await composeMail({ ...REPLY, attachments })).toEqual(sent);
});

test.each([
  ["invalid-address", { to: [{ name: "", address: "dana@home.example\r\nBcc: ota@home.example" }] }],
  ["invalid-address", { cc: [{ name: "", address: "dana@home.example, ota@home.example" }] }],
  ["invalid-header", { messageId: "<a@b>\r\nBcc: ota@home.example" }],
  ["invalid-header", { headers: { Bcc: "ota@home.example" } }],
  ["invalid-header", { headers: { "X-A: 1\r\nBcc": "ota@home.example" } }],
])("%s: %j", async (code, change) => {
  await expect(composeMail({ ...REPLY, ...change })).rejects.toMatchObject({ problem: { code } });
});

test("subjects get one prefix", () => {
  expect(["Cups", "RE: Odp: re[2]: Cups", ""].map(replySubject)).toEqual(["Re: Cups", "Re: Cups", "Re:"]);
  expect(["FW: Cups", "Re: Cups"].map(forwardSubject)).toEqual(["Fwd: Cups", "Fwd: Re: Cups"]);
});

test("each Message-ID is new, and in the sender's domain", () => {
  expect(newMessageId(OURS)).toMatch(/^<[\w-]+@shop\.example>$/);
  expect(newMessageId(OURS)).not.toBe(newMessageId(OURS));
});

test("a typed address is one bare address with a whole domain", () => {
  const typed = ["o'neil+tea@shop.example", "žofie@čaj.example", "dana@gmail", "Dana <d@x.cz>", "a@b..cz", "@x.cz"];
  expect(typed.filter(isAddress)).toEqual(typed.slice(0, 2));
});
