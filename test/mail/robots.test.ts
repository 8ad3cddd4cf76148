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
  ["bounce", DAEMON],
  ["bounce", { Subject: "Undeliverable: Teapot", "Return-Path": "<>" }],
  ["report", { "Content-Type": "multipart/report; report-type=disposition-notification" }],
  ["bulk", { "List-Unsubscribe": "<https://news.example/off>", "Reply-To": "ota@news.example" }],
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
  ["our group", { "List-Id": "<team.shop.example>", Precedence: "list", "Reply-To": GROUP }],
  [
    "our group that rewrites From",
    { From: GROUP, "List-Post": `<mailto:${GROUP}>`, "X-Original-From": "dana@home.example" },
  ],
])("a customer who writes through %s gets the reply", async (_, headers) => {
  const mail = await read(letter(headers), { groups: [GROUP] });
  expect(mail).toMatchObject({ automated: null, replyTo: { address: "dana@home.example" } });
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
