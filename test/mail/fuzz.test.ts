import * as fc from "fast-check";
import { Parser } from "htmlparser2";
import { expect, test } from "vitest";
import { composeMail } from "#engine/mail/compose.ts";
import { languageOf } from "#engine/mail/language.ts";
import { splitMbox } from "#engine/mail/mbox.ts";
import { safeHtml } from "#engine/mail/safe-html.ts";
import { letter, multipart, OURS, read } from "./letters.ts";

const RUNS = { seed: 20260505, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };

/** Text made of these pieces and of any characters. */
function soup(...pieces) {
  const piece = fc.oneof(
    { weight: 5, arbitrary: fc.constantFrom(...pieces) },
    fc.string({ unit: "binary", maxLength: 5 }),
  );
  return fc.array(piece, { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
}

const awkward = soup(
  "\r\n",
  "\n",
  "\r",
  "\0",
  " ",
  "\ud800",
  "Bcc: a@b.cz",
  "=?utf-8?Q?=00=0A?=",
  "<",
  ">",
  '"',
  "(",
  ",",
  ";",
  "@",
  "ž",
  "a".repeat(400),
  "--cut",
  "&#0;&#xd800;",
);

test("damaged mail is refused by name, or read into text that PostgreSQL can store", async () => {
  const samples = [
    letter({ "Reply-To": "Ota <ota@home.example>", References: "<a@x> <b@x>" }, "Yes.\nOn 4 May 9:00 A wrote:\n> No?"),
    multipart("mixed", [
      "Content-Type: text/html\n\n<p>Hi</p>",
      "Content-Type: image/png; name=a.png\nContent-ID: <a>\n\nx",
    ]),
    multipart("report", ["Content-Type: message/delivery-status\n\nAction: failed\nDiagnostic-Code: smtp; 550 No"]),
  ];
  const edits = fc.array(fc.tuple(fc.nat(400), fc.nat(8), awkward), { maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(...samples), edits, async (sample, changes) => {
    const source = changes.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), sample);
    const result = await read(source).catch((error) => error);
    if (result instanceof Error) return void expect(result.problem.code).toBe("mail-unreadable");
    JSON.stringify(result, (_, value) => {
      if (typeof value === "string") expect(value.isWellFormed() && !value.includes("\0")).toBe(true);
      return value;
    });
    expect(languageOf(result.text) ?? "--").toHaveLength(2);
  });
  await fc.assert(property, RUNS);
});

test("no text adds a header, a recipient or a part, or breaks a line rule", async () => {
  const property = fc.asyncProperty(awkward, awkward, awkward, async (name, subject, text) => {
    const sent = await composeMail({
      from: { name, address: OURS },
      to: [{ name: subject, address: "dana@home.example" }],
      subject,
      text,
      messageId: "<a@shop.example>",
      date: 1e12,
      answering: { messageId: `<${name}>`, references: [subject] },
      headers: { "X-Note": text },
      attachments: [{ name, type: subject, bytes: Buffer.from(text) }],
    });
    for (const line of sent.toString("latin1").split("\r\n")) expect(line).toMatch(/^[\t -~]{0,998}$/);
    const mail = await read(sent);
    const names = mail.headers.map(([header]) => header).filter((header) => !/^(in-reply-to|references)$/.test(header));
    expect(names.join(" ")).toBe("from to subject date message-id x-note mime-version content-type");
    expect(mail).toMatchObject({ from: { address: OURS }, to: [{ address: "dana@home.example" }] });
    expect(mail.attachments).toMatchObject([{ size: Buffer.byteLength(text) }]);
    expect(mail.text).toBe(text.replaceAll("\0", "").toWellFormed().replace(/\r\n?/g, "\n").trim());
  });
  await fc.assert(property, RUNS);
});

test("an mbox gives back its mails however the stream is cut", async () => {
  const body = soup("\n", "From ", ">", "\nFrom a Tue May  5 10:30:00 2026\n", "To: b\n", "x".repeat(700));
  const property = fc.asyncProperty(fc.array(body), fc.integer({ min: 1, max: 5000 }), async (bodies, size) => {
    const mails = bodies.map((text) => `Subject: a\n\n${text}\n`);
    const escaped = mails.map((mail) => `From a Tue May  5 10:30:00 2026\n${mail.replace(/\n(>*From )/g, "\n>$1")}\n`);
    const file = Buffer.from(escaped.join(""));
    const chunks = Array.from({ length: Math.ceil(file.length / size) }, (_, n) =>
      file.subarray(n * size, (n + 1) * size),
    );
    expect((await Array.fromAsync(splitMbox(chunks))).map(({ bytes }) => String(bytes))).toEqual(mails);
  });
  await fc.assert(property, RUNS);
});

test("no markup leaves anything that runs or loads", () => {
  const markup = soup(
    "<img ",
    "<a ",
    "<p ",
    "<svg>",
    "<math>",
    "<script>",
    "<style>",
    "</style>",
    "<noscript>",
    "<!--",
    "-->",
    ">",
    '"',
    " src=//far.example ",
    " href=javascript:a ",
    " onload=a ",
    ' style="background:',
    "url(//far.example)",
    "rgb(",
    ")",
    "\\",
  );
  const property = fc.property(markup, (html) => {
    new Parser({
      onopentag(name, attributes) {
        expect(name).toMatch(/^(img|a|p)$/);
        expect(JSON.stringify(attributes)).not.toMatch(/"(src|href|on\w+)":|url\(/);
      },
    }).end(safeHtml({ html, attachments: [] }, { remoteImages: false }).html);
  });
  fc.assert(property, RUNS);
});
