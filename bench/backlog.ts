// From the mailbox to the reply, on small and large input, each at two sizes: node bench/backlog.ts [PART OF A NAME]
// Times include the half second for which Dovecot holds back its notice.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { mailFrom } from "../test/support/mail.ts";
import { sortingInto, startModelServer } from "../test/support/model-server.ts";
import { holdBack, round, type Stage, setStage, until } from "./stage.ts";

const STORY = "I ordered it some weeks ago, and can send photographs if they are of use.\n".repeat(30);
const sender = (number: number) => `Customer ${number} <customer${number}@example.com>`;
const times = <Item>(count: number, make: (number: number) => Item) =>
  Array.from({ length: count }, (_, number) => make(number));
const plain = (count: number) => times(count, (number) => mailFrom({ from: sender(number), text: STORY }));

function html(number: number, kilobytes: number) {
  const row =
    '<tr><td style="padding:4px;font-family:Arial"><a href="https://example.com/item">Oak shelf</a></td><td><b>1 290 Kč</b></td></tr>\n';
  const text = `<html><body><table>${row.repeat((kilobytes * 1024) / row.length)}</table></body></html>`;
  return mailFrom({ from: sender(number), text, headers: { "Content-Type": "text/html; charset=utf-8" } });
}

function withAttachment(number: number, megabytes: number) {
  const encoded = randomBytes(megabytes * 2 ** 20)
    .toString("base64")
    .replace(/.{76}/g, "$&\n");
  const text = `--b\n\n${STORY}--b\nContent-Type: application/pdf; name=scan.pdf\nContent-Transfer-Encoding: base64\n\n${encoded}\n--b--`;
  return mailFrom({ from: sender(number), text, headers: { "Content-Type": "multipart/mixed; boundary=b" } });
}

/** Each mail quotes all before it. */
function thread(count: number) {
  return times(count, (number) =>
    mailFrom({
      messageId: `<${number}@example.com>`,
      inReplyTo: number > 0 ? `<${number - 1}@example.com>` : undefined,
      text: `One more thing.\n\n${"> An earlier mail, quoted in full.\n".repeat(10 * number)}`,
    }),
  );
}

const CASES: Record<string, { mails(): Buffer[]; modelMs?: number; oneDraft?: true }> = {
  "2,000 plain mails": { mails: () => plain(2000) },
  "20,000 plain mails": { mails: () => plain(20_000) },
  "2,000, instant model": { mails: () => plain(2000), modelMs: 0 },
  "2,000, 500 ms model": { mails: () => plain(2000), modelMs: 500 },
  "100 HTML mails of 20 kB": { mails: () => times(100, (number) => html(number, 20)) },
  "100 HTML mails of 200 kB": { mails: () => times(100, (number) => html(number, 200)) },
  "10 attachments of 2 MB": { mails: () => times(10, (number) => withAttachment(number, 2)) },
  "10 attachments of 20 MB": { mails: () => times(10, (number) => withAttachment(number, 20)) },
  "a thread of 20": { mails: () => thread(20), oneDraft: true },
  "a thread of 200": { mails: () => thread(200), oneDraft: true },
};

const rows: Record<string, object> = {};
for (const [name, { mails: make, modelMs, oneDraft }] of Object.entries(CASES)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  const model =
    modelMs === undefined ? undefined : await startModelServer(() => ({ ...sortingInto("support"), delay: modelMs }));
  const stage = await setStage(model && { ...model.env, SORTROOM_MODEL_CONCURRENCY: "64", SORTROOM_LEARNING: "off" });
  const mails = make();
  const drop = await holdBack(stage.imap, mails);
  await sleep(1000);
  await drop();
  const [began, before] = [performance.now(), stage.usage()];
  await until(
    async () => (oneDraft ? (await stage.api("/messages?limit=1")).total : stage.sink.times.length) === mails.length,
  );
  const seconds = (performance.now() - began) / 1000;
  const { cpu, peak } = stage.usage();
  rows[name] = {
    seconds: round(seconds),
    "mails/s": round(mails.length / seconds, 0),
    "CPU s": round(cpu - before.cpu),
    "peak MB": peak,
    "open, ms": await timeOpening(stage),
  };
  await Promise.all([stage.stop(), model?.stop()]);
}
console.table(rows);

async function timeOpening({ api }: Stage): Promise<number> {
  const { items } = await api("/conversations?limit=1");
  const began = performance.now();
  await api(`/conversations/${items[0].id}`);
  return round(performance.now() - began, 0);
}
