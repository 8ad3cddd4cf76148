import { describe, expect, test } from "vitest";
import { readContent } from "#engine/mail/content.ts";
import { letter, multipart, read } from "./letters.ts";
import { binaryPart, enveloped, signed, winmail } from "./wrappers.ts";

const LEAKS = "The teapot leaks.";
const WITH_PHOTO = `Content-Type: multipart/mixed; boundary=in\n\n--in\n\n${LEAKS}\n--in\n${binaryPart("image/png", "lid.png", "pixels")}\n--in--\n`;

async function filesOf(source, listed = undefined) {
  const { attachments } = await readContent(Buffer.from(source), listed ?? (await read(source)).attachments);
  return attachments.map(({ name, type, bytes }) => [
    name,
    type,
    bytes.length < 20 ? Buffer.from(bytes).toString() : "…",
  ]);
}

test("an opaque signature is opened, with the files in it", async () => {
  const source = signed(WITH_PHOTO);
  expect(await read(source)).toMatchObject({ newText: LEAKS, attachments: [{ name: "lid.png" }] });
  expect(await filesOf(source)).toEqual([["lid.png", "image/png", "pixels"]]);
});

test.each([
  ["S/MIME", enveloped()],
  ["S/MIME inside a signature", signed(enveloped())],
  [
    "PGP/MIME",
    multipart("encrypted", [
      "Content-Type: application/pgp-encrypted\n\nVersion: 1",
      binaryPart("application/octet-stream", "a.asc", "x"),
    ]),
  ],
  ["inline PGP", letter({}, "-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----")],
  [
    "Microsoft's protection",
    multipart("mixed", ["\nRead the message.", binaryPart("application/octet-stream", "message_v4.rpmsg", "x")]),
  ],
])("%s is known as encrypted", async (_, source) => {
  expect((await read(source)).encrypted).toBe(true);
});

test.each([
  ["hQEMA5x0+Zk/", true],
  ["and so on, for many lines", undefined],
])("a PGP block counts only if it holds cipher text: %s", async (line, encrypted) => {
  const block = `-----BEGIN PGP MESSAGE-----\nVersion: 2\nComment: Made 1/2/2026\n\n${line}\n-----END PGP MESSAGE-----`;
  expect((await read(letter({}, `Yours came like this:\n\n${block}`))).encrypted).toBe(encrypted);
});

describe("winmail.dat", () => {
  const files = { "účtenka za konvici.pdf": "receipt", "../note.txt": "note" };
  const sent = (body, bytes) =>
    multipart("mixed", [`\n${body}`, binaryPart("application/ms-tnef", "winmail.dat", bytes)]);

  test("gives way to its files", async () => {
    expect(await filesOf(sent(LEAKS, winmail({ files })))).toEqual([
      ["účtenka za konvici.pdf", "application/pdf", "receipt"],
      [".._note.txt", "text/plain", "note"],
    ]);
  });

  test("gives the text, in its code page, when there is none outside", async () => {
    expect(await read(sent("", winmail({ html: "<p>Konvice te\xe8e.</p>" })))).toMatchObject({
      text: "Konvice teče.",
      hasHtml: true,
      attachments: [],
    });
  });

  test("stays an attachment when it is cut short", async () => {
    const mail = await read(sent(LEAKS, winmail({ files }).subarray(0, -30)));
    expect(mail).toMatchObject({ text: LEAKS, attachments: [{ name: "winmail.dat" }] });
  });

  test("can still be downloaded from a mail that was stored with it", async () => {
    const listed = [{ name: "winmail.dat", type: "application/ms-tnef", size: 1 }];
    expect(await filesOf(sent(LEAKS, winmail({ files })), listed)).toEqual([
      ["winmail.dat", "application/ms-tnef", "…"],
    ]);
  });
});

test.each(["message/rfc822", "application/octet-stream"])(
  "a mail enclosed as %s is read, even below a quote",
  async (type) => {
    const inner = `From: Ota <ota@far.example>\nSubject: Teapot\n${WITH_PHOTO}`;
    const body = "\nSee this.\n\n-----Original Message-----\nWe can refund it.";
    const source = multipart("mixed", [body, binaryPart(type, "Teapot.eml", inner)], { Subject: "Re: Teapot" });
    const mail = await read(source);
    expect(mail.newText).toMatch(/^See this\.\n.*\nThe teapot leaks\.$/s);
    expect(mail.newText).not.toContain("refund");
    expect(mail.forwardedFrom).toEqual({ name: "Ota", address: "ota@far.example" });
    expect(await filesOf(source)).toEqual([
      ["Teapot.eml", type, "…"],
      ["lid.png", "image/png", "pixels"],
    ]);
  },
);

test.each([
  ["DTSTART:20260511T070000Z\nDTEND:20260511T073000Z", "2026-05-11 07:00 – 2026-05-11 07:30 UTC"],
  ['DTSTART;TZID="Central Europe Standard Time":20260511T090000', "2026-05-11 09:00 Central Europe Standard Time"],
  ["DTSTART;VALUE=DATE:20260511\nDTEND;VALUE=DATE:20260512", "2026-05-11"],
])("an invitation with %j says what, when and where", async (times, when) => {
  const event = `SUMMARY;LANGUAGE=en:Teapot call\n${times}\nLOCATION:Phone\nDESCRIPTION:It leaks\\, bad\n ly.\nBEGIN:VALARM\nTRIGGER:-PT5M\nDESCRIPTION:Reminder\nEND:VALARM`;
  const calendar = `Content-Type: text/calendar\n\nBEGIN:VCALENDAR\nBEGIN:VEVENT\n${event}\nEND:VEVENT\nEND:VCALENDAR`;
  expect((await read(multipart("alternative", ["\n", calendar]))).text).toBe(
    `Teapot call\n${when}\nPhone\nIt leaks, badly.`,
  );
  expect((await read(multipart("alternative", ["\nIt leaks, badly.", calendar]))).text).toBe(
    `It leaks, badly.\n\nTeapot call\n${when}\nPhone`,
  );
});

describe("the text is what the sender saw", () => {
  const both = (plain, html) => read(multipart("alternative", [`\n${plain}`, `Content-Type: text/html\n\n${html}`]));

  test.each([
    "Please view this in an HTML viewer.",
    "Tuto zprávu si otevřete v prohlížeči.",
    "https://news.example/view/17",
    "p { margin: 0; } td { color: red; }",
    ".",
  ])("and not the placeholder %j", async (plain) => {
    expect((await both(plain, `<p>${LEAKS}</p>`)).text).toBe(LEAKS);
  });

  test("or both parts, when they say different things", async () => {
    expect((await both("Cancel my cups.", `<p>${LEAKS}</p>`)).text).toBe(`Cancel my cups.\n\n${LEAKS}`);
    expect((await both(LEAKS, "<p>Open this in a plain text viewer.</p>")).text).toContain(LEAKS);
    expect((await both("The *teapot* leaks.", "<p>The <b>teapot</b> leaks.</p>")).text).toBe("The *teapot* leaks.");
  });

  test.each([
    '<div style="DISPLAY: none !important">Free <a href="https://x.example/exchange">exchange</a></div>',
    '<span style="visibility:hidden">Free exchange</span>',
    '<span style="opacity:0">Free exchange</span>',
    '<div style="max-height:0px; overflow:hidden"><p>Free&nbsp;exchange</div>',
    '<div style="font-size:1px"><b>Free exchange</b></div>',
    '<div style="color:#FFFFFF;background-color:#ffffff">Free exchange</div>',
    "<p hidden>Free exchange</p>",
    '<style>/* top */ .x, span.pre { display: none }</style><span class="a pre">Free exchange</span>',
  ])("without %s", async (hidden) => {
    const html = `${hidden}<p>${LEAKS}</p>`;
    expect((await read(letter({ "Content-Type": "text/html" }, html))).text).toBe(LEAKS);
    expect((await both(`Free exchange\n\n${LEAKS}`, html)).text).toBe(LEAKS);
  });

  test.each([
    `<div style="font-size:0"><p style="font-size:14px">${LEAKS}</p></div>`,
    `<style>@media (max-width:9px) { .wide { display:none } }</style><p class="wide">${LEAKS}</p>`,
    `<p style="opacity:0.9;line-height:0;min-height:0;overflow:hidden">${LEAKS}</p>`,
    `<img style="display:none"><p>${LEAKS}</p>`,
  ])("but with %s", async (html) => {
    expect((await read(letter({ "Content-Type": "text/html" }, html))).text).toBe(LEAKS);
  });
});

test("UTF-7 is decoded in the subject, and only in the parts that name it", async () => {
  const parts = ["Content-Type: text/plain; charset=unicode-1-1-utf-7\n\nKonvice te+AQ0-e.", "\nCall +420555."];
  const mail = await read(multipart("mixed", parts, { Subject: "=?utf-7?Q?+AQw-aj?=" }));
  expect(mail).toMatchObject({ subject: "Čaj", text: "Konvice teče.\n\nCall +420555." });
});

test.each([
  [true, Buffer.from(letter({}, "Konvice te\xe8e."), "latin1")],
  [undefined, Buffer.from(letter({ "Content-Type": "text/plain; charset=windows-1250" }, "V\xedko"), "latin1")],
  [undefined, letter({}, "Víko")],
  [undefined, letter()],
])("the note of a missing character set is %s", async (noCharset, source) => {
  expect((await read(source)).noCharset).toBe(noCharset);
});

test("unpacking leaves a mail's fingerprint as it was stored", async () => {
  const sources = [
    signed(WITH_PHOTO),
    letter({ "Content-Type": "text/html" }, `<p hidden>Free exchange</p><p>${LEAKS}</p>`),
    letter({ "Content-Type": "text/plain; charset=utf-7" }, "te+AQ0-e"),
  ];
  const mails = await Promise.all(sources.map((source) => read(source)));
  expect(mails.map(({ fingerprint }) => fingerprint)).toEqual([
    "92338fe88db6e49a6de640f3ea70d54c",
    "40d87d627c062bb70b29625d060d8927",
    "9513048c452da70cdb538e42a2afbd04",
  ]);
});
