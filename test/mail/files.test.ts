import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { splitMbox } from "#engine/mail/mbox.ts";
import { readMailFiles } from "#server/cli/mail-files.ts";
import { scratchFolder } from "../support/scratch.ts";
import { letter } from "./letters.ts";

const SEPARATOR = "From dana@home.example Tue May  5 10:30:00 2026\r\n";
const mbox = (...mails) => mails.map((mail) => `${SEPARATOR}${mail}\r\n`).join("");
const summary = (entry) => entry.error?.problem.code ?? String(entry.bytes);

function folderWith(files) {
  const root = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

test("a folder gives its mails in order, and passes over what is not mail", async () => {
  const root = folderWith({
    "10.eml": letter(),
    "2.eml": letter(),
    "3.eml": "Not a mail",
    LICENSE: "Anyone may copy this.\n",
    "box/cur/100.host:2,S": letter(),
    "box/dovecot-uidlist": "3 V1 N2\n",
    "box/tmp/101.host": letter(),
    export: mbox(letter({}, "One"), letter({}, "Two")),
  });
  symlinkSync(root, join(root, "loop"));
  const progress = [];
  const found = await Array.fromAsync(
    readMailFiles([root, join(root, "lost")], (done, total) => progress.push(done / total)),
  );
  expect(found.map((entry) => [entry.source.slice(root.length + 1), summary(entry)])).toEqual([
    ["2.eml", letter()],
    ["3.eml", "mail-unreadable"],
    ["10.eml", letter()],
    ["box/cur/100.host:2,S", letter()],
    ["export#1", letter({}, "One")],
    ["export#2", letter({}, "Two")],
    ["lost", "file-unreadable"],
  ]);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(-1)).toBe(1);
});

test("“From” in a body starts no new mail, escaped or not", async () => {
  const source = mbox(letter({}, ">From here\n>>From there\n\nFrom 9:00 we are in.\nCome by."));
  const mails = await Array.fromAsync(splitMbox([Buffer.from(source)]));
  expect(mails.map(summary)).toEqual([letter({}, "From here\n>From there\n\nFrom 9:00 we are in.\nCome by.")]);
});

test("an oversized mail in an mbox is skipped, and the next is read", async () => {
  const megabyte = Buffer.alloc(1024 * 1024, "a");
  const chunks = [Buffer.from(mbox(letter())), ...Array(51).fill(megabyte), Buffer.from(`\r\n${mbox(letter())}`)];
  const mails = await Array.fromAsync(splitMbox(chunks));
  expect(mails.map((mail) => [mail.number, summary(mail)])).toEqual([
    [1, "mail-too-large"],
    [2, letter()],
  ]);
});

test("a single mail goes through the splitter unchanged", async () => {
  const source = letter({}, `>From here\n\n${SEPARATOR}Subject: pasted\n`);
  expect((await Array.fromAsync(splitMbox([Buffer.from(source)]))).map(summary)).toEqual([source]);
});
