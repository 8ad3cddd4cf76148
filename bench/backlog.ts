// From the mailbox to the reply, on small and large input, each at two sizes: node bench/backlog.ts [PART OF A NAME]
// With DATABASE_URL, give it one case and an empty database. A second argument, 2, then adds a `sortroom worker`.
// Times include the half second for which Dovecot holds back its notice. Each peak includes those to its left.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { mailFrom } from "../test/support/mail.ts";
import { sortingInto, startModelServer } from "../test/support/model-server.ts";
import { ADMINISTRATOR } from "../test/support/server.ts";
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

const inBase64 = (bytes: Buffer) => bytes.toString("base64").replace(/.{76}/g, "$&\n");

function withParts(number: number, parts: string[]) {
  const boundary = `--part-${number}`;
  const text = `${[`\n${STORY}`, ...parts].map((part) => `--${boundary}\n${part}\n`).join("")}--${boundary}--`;
  const headers = { "Content-Type": `multipart/mixed; boundary="${boundary}"` };
  return mailFrom({ from: sender(number), text, headers });
}

function withAttachment(number: number, megabytes: number, count = 1) {
  const head = "Content-Type: application/pdf; name=scan.pdf\nContent-Transfer-Encoding: base64";
  return withParts(
    number,
    times(count, () => `${head}\n\n${inBase64(randomBytes(megabytes * 2 ** 20))}`),
  );
}

const repeated = (piece: string, megabytes: number) =>
  piece.repeat((megabytes * 2 ** 20) / Buffer.byteLength(piece.replaceAll("\n", "\r\n")));
const huge = (piece: string, headers = {}) => [mailFrom({ text: repeated(piece, 45), headers })];
const RUSSIAN = "Заказ оплачен три недели назад, но посылка так и не пришла.\n";
const PRINTABLE =
  "Je=C5=A1t=C4=9B jedna =C5=99=C3=A1dka z p=C5=99edlouh=C3=A9ho v=C3=BDpisu, =\nkter=C3=BD do=C5=A1el.\n";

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

const CASES: Record<string, { mails(): Buffer[]; modelMs?: number; oneDraft?: true; held?: true }> = {
  "2,000 plain mails": { mails: () => plain(2000) },
  "20,000 plain mails": { mails: () => plain(20_000) },
  "2,000, instant model": { mails: () => plain(2000), modelMs: 0 },
  "2,000, 500 ms model": { mails: () => plain(2000), modelMs: 500 },
  "100 HTML mails of 20 kB": { mails: () => times(100, (number) => html(number, 20)) },
  "100 HTML mails of 200 kB": { mails: () => times(100, (number) => html(number, 200)) },
  "10 attachments of 2 MB": { mails: () => times(10, (number) => withAttachment(number, 2)) },
  "10 attachments of 20 MB": { mails: () => times(10, (number) => withAttachment(number, 20)) },
  "3 attachments of 36 MB": { mails: () => times(3, (number) => withAttachment(number, 36)) },
  "one mail with 12 files of 3 MB": { mails: () => [withAttachment(0, 3, 12)] },
  "one mail enclosing 35 MB": {
    mails: () => [withParts(0, [`Content-Type: message/rfc822\n\n${withAttachment(1, 35)}`])],
  },
  "40 texts of 5 MB": {
    mails: () => times(40, (number) => mailFrom({ from: sender(number), text: repeated(RUSSIAN, 5) })),
    held: true,
  },
  "45 MB of text": { mails: () => huge(STORY), held: true },
  "45 MB of Russian": { mails: () => huge(RUSSIAN), held: true },
  "45 MB of quoted-printable": {
    mails: () => huge(PRINTABLE, { "Content-Transfer-Encoding": "quoted-printable" }),
    held: true,
  },
  "45 MB in one line": { mails: () => huge("one more word "), held: true },
  "45 MB of HTML": { mails: () => [html(0, 44 * 1024)], held: true },
  "a thread of 20": { mails: () => thread(20), oneDraft: true },
  "a thread of 200": { mails: () => thread(200), oneDraft: true },
};

const rows: Record<string, object> = {};
for (const [name, { mails: make, modelMs, oneDraft, held }] of Object.entries(CASES)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  const model =
    modelMs === undefined ? undefined : await startModelServer(() => ({ ...sortingInto("support"), delay: modelMs }));
  const stage = await setStage(model && { ...model.env, SORTROOM_MODEL_CONCURRENCY: "64", SORTROOM_LEARNING: "off" });
  const processes = [stage.usage, ...(process.argv[3] === "2" ? [await stage.addWorker()] : [])];
  const total = (name: "cpu" | "peak") => processes.reduce((sum, usage) => sum + usage()[name], 0);
  const mails = make();
  const drop = await holdBack(stage.imap, mails);
  await sleep(1000);
  await drop();
  const [began, before] = [performance.now(), total("cpu")];
  // The reply to a mail that is too long to be read whole waits for approval.
  const counted = oneDraft ? "/messages?limit=1" : held && "/drafts?limit=1";
  await until(async () => (counted ? (await stage.api(counted)).total : stage.sink.times.length) === mails.length);
  const seconds = (performance.now() - began) / 1000;
  rows[name] = {
    seconds: round(seconds),
    "mails/s": round(mails.length / seconds, 0),
    "CPU s": round(total("cpu") - before),
    "peak MB": total("peak"),
    "open, ms": await timeOpening(stage),
    "read, MB": await readEveryWay(stage).then(() => stage.usage().peak),
    "backed up, MB": await backUp(stage).then(() => stage.usage().peak),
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

/** Searches, then asks at once for a conversation's page, its text as an assistant gets it, its HTML, files and source. */
async function readEveryWay({ api, server }: Stage): Promise<void> {
  const account = JSON.stringify({ ...ADMINISTRATOR, token: new URL(server.link).searchParams.get("token") });
  const joined = await fetch(`${server.url}/api/auth/join`, { method: "POST", body: account });
  const headers = { cookie: joined.headers.getSetCookie().join("; "), origin: server.url };
  async function read(path: string, body?: object) {
    const response = await fetch(server.url + path, { headers, method: body && "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    await response.arrayBuffer();
  }
  await api("/messages?q=question");
  const { id: conversation } = (await api("/conversations?limit=1")).items[0];
  const { id, attachments } = (await api(`/conversations/${conversation}`)).messages[0];
  await read(`/inbox?conversation=${conversation}`);
  await Promise.all([
    read("/api/page-tools/read_conversation", { conversation, mail: id }),
    read(`/api/call/getMessageHtml?id=${id}`),
    read(`/api/v1/messages/${id}/previews`),
    read(`/api/v1/messages/${id}/source`),
    ...times(attachments.length, (position) => read(`/api/v1/messages/${id}/attachments/${position}`)),
  ]);
}

/** After a pause, in which the worker indexes and packs what has come. */
async function backUp({ api }: Stage): Promise<void> {
  await sleep(5000);
  await api("/backups", {});
}
