import { expect, test } from "vitest";
import { comparableAddress, isAmong } from "#engine/mail/address.ts";
import { baseSubject, isForwardSubject, isReplySubject, replySubject } from "#engine/mail/subject.ts";
import { letter, OURS, read } from "./letters.ts";

const TAGS = [
  "[EXTERNAL] ",
  "[Ext]",
  "EXT: ",
  "External Email: ",
  "EXTERNAL - ",
  "*** SPAM *** ",
  "{Spam?} ",
  "[Externí pošta] ",
  "⚠️ [Caution: external sender] ",
  "[EXTERNAL TO EXCHANGE] ",
  "【外部】",
  "[SPAM 7.5] [EXT] ",
];

test.each(TAGS)("the tag %j is no part of a subject, and hides no label", (tag) => {
  expect(baseSubject(`${tag}Cups`)).toBe("Cups");
  expect(baseSubject(`${tag}RE: ${tag}Fwd: Cups`)).toBe("Cups");
  expect(replySubject(`${tag}SV: ${tag}Cups`)).toBe("Re: Cups");
  expect([isReplySubject(`${tag}AW: Cups`), isForwardSubject(`${tag}AW: Cups`)]).toEqual([true, false]);
  expect([isReplySubject(`${tag}VB: Cups`), isForwardSubject(`${tag}VB: Cups`)]).toEqual([false, true]);
});

test("so is a tag at the end, and one of any wording before a label", () => {
  expect(baseSubject("Cups [EXTERNAL]")).toBe("Cups");
  expect(baseSubject("[Utanför kommunen] SV: Cups")).toBe("Cups");
  expect(isReplySubject("[Ticket 4410] Re: Cups")).toBe(true);
});

test.each([
  "[Refund] Cups",
  "[External drive] is broken",
  "[Order 30017] Re: Cups",
  "Spam: stop sending it",
  "Complaint: cups (broken)",
])("%j is what its author typed", (subject) => {
  expect(baseSubject(subject)).toBe(subject);
});

test.each([
  [true, { "X-Spam-Flag": "YES" }],
  [true, { "X-Spam-Status": "Yes, score=9.1 required=5.0" }],
  [true, { "X-Spam": "Yes" }],
  [true, { "X-Spamd-Result": "default: True [16.00 / 15.00]" }],
  [true, { "X-MS-Exchange-Organization-SCL": "6" }],
  [true, { "X-Forefront-Antispam-Report": "CIP:192.0.2.1;SCL:5;SRV:;SFV:SPM;" }],
  [true, { Subject: "[EXT] ***SPAM*** Cheap cups" }],
  [undefined, { "X-Spam-Status": "No, score=1.1 tests=BAYES_00" }],
  [undefined, { "X-Spam-Flag": "NO\nX-Spam-Flag: YES" }],
  [undefined, { "X-Forefront-Antispam-Report": "SCL:-1;SFV:NSPM;" }],
  [undefined, { Subject: "Re: [SPAM] Your cups" }],
  [undefined, { Subject: "Spam: stop sending it" }],
])("spam is %s for %j", async (spam, headers) => {
  expect((await read(letter(headers))).spam).toBe(spam);
});

test("further Reply-To addresses are kept, once each and without ours", async () => {
  const mail = await read(letter({ "Reply-To": `a@home.example, ${OURS}, Ota <b@home.example>, A@home.example` }));
  expect(mail.replyTo.address).toBe("a@home.example");
  expect(mail.otherReplyTo).toEqual([{ name: "Ota", address: "b@home.example" }]);
});

test("an accented domain equals its punycode", () => {
  expect(comparableAddress("Dana@Háčky.example")).toBe(comparableAddress("dana@xn--hky-ela4t.example"));
  expect(isAmong("help+a@xn--hky-ela4t.example", ["help@háčky.example"])).toBe(true);
});
