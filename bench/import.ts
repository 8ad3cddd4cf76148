// Importing a mailbox's history over IMAP: node bench/import.ts [MAILS] [MILLISECONDS EACH WAY]
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MINUTE } from "#platform/base/time.ts";
import { mailFrom, OUR_ADDRESS } from "../test/support/mail.ts";
import { type Imap, round, setStage, until } from "./stage.ts";

const [count = 7000, oneWay = 0] = process.argv.slice(2).map(Number);
const STORY = "I ordered it some weeks ago, and can send photographs if they are of use.\n".repeat(30);

/** Writes the Maildir itself, which is far quicker than APPEND. Every fifth mail is our answer to the one before. */
async function fill(imap: Imap) {
  const program = await imap.client();
  for (const folder of ["INBOX", "Sent"]) await program.mailboxOpen(folder);
  for (let number = 0; number < count; number++) {
    const ours = number % 5 === 4;
    const customer = `customer${ours ? number - 1 : number}@example.com`;
    const parties = ours
      ? { from: OUR_ADDRESS, to: customer, inReplyTo: `<${number - 1}@example.com>` }
      : { from: customer };
    const source = mailFrom({ ...parties, messageId: `<${number}@example.com>`, text: STORY });
    const seconds = Math.floor((Date.now() - (count - number + 300) * 5 * MINUTE) / 1000);
    const folder = join(imap.home, "mail", OUR_ADDRESS, "Maildir", ours ? ".Sent" : "", "cur");
    mkdirSync(folder, { recursive: true });
    const file = join(folder, `${seconds}.${number}.bench,S=${source.length},W=${source.length}:2,S`);
    writeFileSync(file, source);
    utimesSync(file, seconds, seconds);
  }
  for (const folder of ["INBOX", "Sent"]) await program.mailboxOpen(folder);
  imap.closeClients();
}

const { api, line, usage, stop } = await setStage({}, { fill, oneWay });
const [{ id }] = (await api("/mailboxes")).items;
const [began, { cpu }, { roundTrips, listed }] = [performance.now(), usage(), line];
await api(`/mailboxes/${id}/history`, { days: 36_500 });
const progress = async () => (await api("/imports")).items[0];
await until(async () => (await progress()).status !== "running", 500, 30 * MINUTE);
const seconds = round((performance.now() - began) / 1000);
const after = usage();
console.table({
  [`${count} mails`]: {
    status: (await progress()).status,
    counted: (await progress()).mails,
    "received, stored": (await api("/messages?limit=1")).total,
    seconds,
    "CPU s": round(after.cpu - cpu),
    "peak MB": after.peak,
    "round trips": line.roundTrips - roundTrips,
    "mails listed": line.listed - listed,
  },
});
await stop();
