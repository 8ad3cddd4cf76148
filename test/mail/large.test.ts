import { hash, randomBytes } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import * as fc from "fast-check";
import PostalMime from "postal-mime";
import { expect, test } from "vitest";
import { fetchBatch } from "#core/mailboxes/batches.ts";
import { readContent } from "#engine/mail/content.ts";
import { fileDigest } from "#engine/mail/fingerprint.ts";
import { mailText } from "#engine/mail/for-models.ts";
import { bytesOf } from "#engine/mail/mime.ts";
import { slimMail } from "#engine/mail/slim.ts";
import { aloneInMemory } from "#platform/base/garbage.ts";
import { letter, multipart, read } from "./letters.ts";

const MB = 2 ** 20;
const inBase64 = (content) => Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\n");

const pieces = [
  "Q",
  "ab",
  "+/",
  "=",
  "==",
  "=3D",
  "=c5=a1",
  "=\r\n",
  "= \r\n",
  " ",
  "\t",
  "\r\n",
  "\n",
  "ž",
  "-",
  "--b",
];
const body = fc.array(fc.constantFrom(...pieces), { maxLength: 80, size: "max" }).map((some) => some.join(""));
const header = (name, ...values) => fc.constantFrom("", ...values.map((value) => `${name}: ${value}\r\n`));
const disposition = header("Content-Disposition", "inline", "Attachment;\r\n filename=a.bin");
const leaf = fc
  .tuple(
    header(
      "Content-Type",
      "text/plain",
      "TEXT/HTML; charset=utf-8",
      "image/png",
      "text/calendar",
      "message/delivery-status",
    ),
    header("Content-Transfer-Encoding", "base64", "Quoted-Printable (why not)", "8bit"),
    disposition,
    body,
  )
  .map(([type, encoding, shown, text]) => `${type}${encoding}${shown}\r\n${text}`);

function part(depth) {
  if (depth === 0) return leaf;
  const inner = part(depth - 1);
  const enclosed = fc
    .tuple(disposition, inner)
    .map(([shown, one]) => `Content-Type: message/rfc822\r\n${shown}\r\nSubject: Inside\r\n${one}\r\n`);
  const several = fc
    .tuple(fc.constantFrom("mixed", "alternative", "digest"), fc.array(inner, { maxLength: 3 }), body, fc.boolean())
    .map(([kind, parts, outside, closes]) => {
      const all = parts.map((one) => `\r\n--b${depth} \r\n${one}${kind === "digest" ? "\r\n" : ""}`).join("");
      const end = closes ? `\r\n--b${depth}--\r\n${outside}` : "";
      return `Content-Type: multipart/${kind};\r\n\tboundary="b${depth}"\r\n\r\n${outside}${all}${end}`;
    });
  return fc.oneof(leaf, enclosed, several, several);
}

test("a mail that is taken apart first reads as it does whole", async () => {
  const shown = (email) => ({
    ...email,
    attachments: email.attachments.map((file) => ({ ...file, content: bytesOf(file).toString("latin1") })),
  });
  await fc.assert(
    fc.asyncProperty(part(3), async (content) => {
      const source = Buffer.from(`From: dana@home.example\r\n${content}\r\n`);
      const { bytes, withFiles } = slimMail(source);
      expect(shown(withFiles(await PostalMime.parse(bytes)))).toEqual(shown(await PostalMime.parse(source)));
    }),
    { seed: 18, numRuns: 200 },
  );
});

test("a large file comes out whole, and the text after it is read", async () => {
  const file = Buffer.alloc(4 * MB + 1, "a\0scan");
  const head = "Content-Type: application/pdf; name=scan.pdf\nContent-Transfer-Encoding: base64";
  const source = Buffer.from(multipart("mixed", [`${head}\n\n${inBase64(file)}`, "\nIs this enough?"]));
  const mail = await read(source);
  expect(mail).toMatchObject({ text: "Is this enough?", attachments: [{ name: "scan.pdf", size: file.length }] });
  expect(mail.cut).toBeUndefined();
  expect(file.equals((await readContent(source)).attachments[0].bytes)).toBe(true);
  expect(slimMail(source).bytes.length).toBeLessThan(1000);
});

test("a text file's digest, taken in slices, is the one that stored mail has", () => {
  const text = `${"ž\r\n".repeat(50_000)}a${"ž\r\n".repeat(50_000)} \r\n`;
  const whole = Buffer.from(text).toString("latin1").replaceAll("\r\n", "\n").trimEnd();
  expect(fileDigest(Buffer.from(text))).toBe(hash("sha256", whole).slice(0, 32));
});

const log = (middle = "") =>
  `První řádka. ${"žluťoučký ".repeat(170_000)}${middle}${"kůň ".repeat(400_000)}Poslední řádka.`;

test.each([
  ["8bit", (text) => text],
  ["base64", inBase64],
  ["quoted-printable", (text) => text.replaceAll("ž", "=C5=BE")],
])("a huge text in %s keeps both ends, and says that it is cut", async (encoding, encode) => {
  const mail = await read(letter({ "Content-Transfer-Encoding": encoding }, encode(log())));
  expect([mail.text.slice(0, 22), mail.text.slice(-15)]).toEqual(["První řádka. žluťoučký", "Poslední řádka."]);
  expect(mail.text.length).toBeLessThan(2 * MB);
  expect(mail.cut).toBe(true);
  expect(mailText(mail, 100)).toContain("too long to be read whole");
});

test("two huge mails that differ only in what is cut are two mails", async () => {
  const [one, other] = [await read(letter({}, log("a"))), await read(letter({}, log("b")))];
  expect(one.text === other.text).toBe(true);
  expect(one.fingerprint).not.toBe(other.fingerprint);
});

test("pictures written into the HTML do not push its words out", async () => {
  const picture = `<img src="data:image/png;base64,${"AAAA".repeat(1.1 * MB)}">`;
  const mail = await read(letter({ "Content-Type": "text/html" }, `<p>Look:</p>${picture}<p>Can you mend it?</p>`));
  expect([mail.text, mail.cut]).toEqual(["Look:\n\nCan you mend it?", undefined]);
});

test("the mail around a cut one is cut too", async () => {
  const inner = letter({ "Content-Type": "text/html" }, `Hello<!--${" ".repeat(4.1 * MB)}-->`).replaceAll("\r", "");
  const head = "Content-Type: message/rfc822\nContent-Disposition: attachment";
  expect((await read(multipart("mixed", ["\nSee this.", `${head}\n\n${inner}`]))).cut).toBe(true);
});

const stored = randomBytes(8 * MB - 3);
const asAsked = ({ start = 0, maxLength = Infinity }) => stored.subarray(start, start + maxLength);

async function fetchFrom(size, answer) {
  const fetchAll = async (uids, { source }) =>
    source && answer(source) ? [{ uid: uids[0], source: answer(source) }] : [];
  const client = { usable: true, mailbox: { path: "INBOX", uidValidity: 1n }, fetchAll, noop() {} };
  return fetchBatch([{ uid: 1, size, arrivedAt: 0, history: false, from: { client, direction: "in" } }]);
}

test.each([
  ["is exact", stored.length, asAsked],
  ["overstates its size", 9 * MB, asAsked],
  ["understates its size", 5 * MB, asAsked],
  ["ignores ranges", stored.length, () => stored],
  ["gives less than is asked", stored.length, ({ start }) => asAsked({ start, maxLength: MB })],
])("a large mail is fetched whole from a server that %s", async (_how, size, answer) => {
  const [{ source }] = await fetchFrom(size, answer);
  expect(stored.equals(source)).toBe(true);
});

test("a large mail that is deleted while it is fetched is not kept in part", async () => {
  expect(await fetchFrom(stored.length, (range) => range.start === 0 && asAsked(range))).toEqual([]);
});

test("large work takes turns, also after a failure", async () => {
  const steps = [];
  const work = (name) =>
    aloneInMemory(0, async () => {
      steps.push(`${name} begins`);
      await setImmediate();
      steps.push(`${name} ends`);
      throw new Error(name);
    });
  await Promise.allSettled([work("a"), work("b")]);
  expect(steps).toEqual(["a begins", "a ends", "b begins", "b ends"]);
});
