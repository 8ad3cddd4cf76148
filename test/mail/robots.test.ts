import { expect, test } from "vitest";
import { letter, multipart, OURS, read } from "./letters.ts";

const DAEMON = { From: "MAILER-DAEMON@mx.example", Subject: "Returned" };
const GROUP = "team@shop.example";

test.each([
  ["auto-reply", { "Auto-Submitted": "Auto-Replied; owner=dana" }],
  ["auto-reply", { "X-Autoreply": "yes" }],
  ["auto-reply", { Subject: "Automatická odpověď: Konvice" }],
  ["auto-reply", { Subject: "Mimo kancelář: Konvice" }],
  ["auto-reply", { Subject: "Automatic reply: Teapot" }],
  ["auto-reply", { Subject: "Out of Office" }],
  ["auto-reply", { Subject: "Re: Teapot [Auto-Reply]" }],
  ["auto-reply", { Subject: "Abwesenheitsnotiz: Kanne" }],
  ["auto-reply", { Subject: "Dovolená do pátku", "In-Reply-To": "<a@shop.example>" }],
  ["auto-reply", { Subject: "EXT: Automatic reply: Teapot" }],
  ["auto-reply", { Subject: "[Utanför kommunen] Autosvar: Teapot" }],
  ["auto-reply", { Subject: "*** SPAM *** Out of Office [EXTERNAL]" }],
  ["bounce", { Subject: "[External] Undeliverable: Teapot", "Return-Path": "<>" }],
  ["bounce", DAEMON],
  ["bounce", { Subject: "Undeliverable: Teapot", "Return-Path": "<>" }],
  ["report", { "Content-Type": "multipart/report; report-type=disposition-notification" }],
  [
    "bulk",
    { "List-Unsubscribe": "<https://news.example/off>", From: "a@mail.news.example", "Reply-To": "ota@news.example" },
  ],
  ["bulk", { "List-Post": "<mailto:tea@lists.example>", "Reply-To": "tea@lists.example" }],
  ["bulk", { Precedence: "Bulk" }],
  ["no-reply", { From: "Do-Not-Reply@depot.example" }],
  ["no-reply", { "Reply-To": "neodpovidejte@depot.example" }],
  ["no-reply", { "Auto-Submitted": "auto-generated" }],
  ["no-reply", { "Return-Path": "<>" }],
  ["own", { From: "HELP+orders@shop.example" }],
  ["own", { From: OURS, "Reply-To": "sales@shop.example", "In-Reply-To": "<a@home.example>" }],
])("%s: %j", async (kind, headers) => {
  expect((await read(letter(headers))).automated).toBe(kind);
});

test.each([
  { "Auto-Submitted": "no" },
  { "X-Auto-Response-Suppress": "All" },
  { Subject: "Out of office chairs?" },
  { Subject: "Auto: dotaz na servis" },
  { Subject: "Re: Automatic reply: Teapot" },
  { Subject: "Undeliverable: my parcel came back" },
  { Subject: "Holiday order is missing", "In-Reply-To": "<a@shop.example>" },
  { Subject: "Re: Teapot", "In-Reply-To": "<a@shop.example>", "List-Unsubscribe": "<https://crm.example>" },
  { From: "bruno.reply@home.example" },
])("a person wrote %j", async (headers) => {
  expect((await read(letter(headers))).automated).toBeNull();
});

test.each([
  ["a form on a no-reply address", { From: "noreply@shop.example", "Reply-To": "dana@home.example" }],
  [
    "a form on our address",
    { From: OURS, "Reply-To": "dana@home.example", "List-Unsubscribe": "<https://esp.example>" },
  ],
  ...[
    { "List-Unsubscribe": "<https://forms.example>" },
    { Precedence: "bulk" },
    { "Auto-Submitted": "auto-generated" },
  ].map((mark) => ["a form service", { From: "noreply@forms.example", "Reply-To": "dana@home.example", ...mark }]),
  ["our group", { "List-Id": "<team.shop.example>", Precedence: "list", "Reply-To": GROUP }],
  [
    "our group that rewrites From",
    { From: GROUP, "List-Post": `<mailto:${GROUP}>`, "X-Original-From": "dana@home.example" },
  ],
])("a customer who writes through %s gets the reply", async (_, headers) => {
  const mail = await read(letter(headers), { groups: [GROUP] });
  expect(mail).toMatchObject({ automated: null, replyTo: { address: "dana@home.example" } });
});

test("a form with no Reply-To is in view when it is listed as ours, or names a stranger's address", async () => {
  const form = { From: "noreply@forms.example", Precedence: "bulk" };
  expect((await read(letter(form), { forms: [form.From] })).automated).toBeNull();
  expect((await read(letter(form, "Your e-mail: dana@home.example\nMessage: It leaks."))).automated).toBeNull();
  expect((await read(letter(form, `E-mail: ${OURS}\nYour plan was renewed.`))).automated).toBe("bulk");
});

test("a newsletter sent to our group is still bulk", async () => {
  const mail = await read(letter({ To: GROUP, "List-Id": "<deals.news.example>" }), { groups: [GROUP] });
  expect(mail.automated).toBe("bulk");
});

function deliveryReport(action) {
  const status = `Final-Recipient: rfc822; Gone@home.example\nAction: ${action}\nDiagnostic-Code: smtp; 550 5.1.1 No such\n user`;
  const parts = [
    "\nSorry.",
    `Content-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example\n\n${status}`,
    "Content-Type: text/rfc822-headers\n\nMessage-ID: <answer@shop.example>",
  ];
  return multipart("report; report-type=delivery-status", parts, DAEMON);
}

const FAILURE = {
  messageId: "<answer@shop.example>",
  recipient: "gone@home.example",
  reason: "550 5.1.1 No such user",
};

test("a bounce names the reply that failed, for whom and why", async () => {
  expect((await read(deliveryReport("failed"))).bounce).toEqual(FAILURE);
});

test("so does a bounce in free text", async () => {
  const body = "Could not reach <gone@home.example>:\n550 5.1.1 No such user\n\nMessage-ID: <answer@shop.example>";
  expect((await read(letter(DAEMON, body))).bounce).toEqual(FAILURE);
});

test.each(["delayed", "delivered"])("a notice that mail was %s is no failure", async (action) => {
  expect(await read(deliveryReport(action))).toMatchObject({ automated: "bounce", bounce: null });
});
