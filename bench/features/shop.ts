// A shop whose every part grows with its mail, filled through the real engine.
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readArrivals } from "#core/conversations/arrival.ts";
import { ingest } from "#core/conversations/ingest.ts";
import { indexMessages } from "#core/conversations/message-search.ts";
import { SCOPES } from "#core/operations/actor.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { createConfig } from "#platform/base/config.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import { openStore, type Store } from "#platform/db/store.ts";
import { perform } from "#server/operations/perform.ts";
import { applyEnvironment } from "#server/worker/environment.ts";
import { portsFor } from "#server/worker/ports.ts";
import { mailFrom, OUR_ADDRESS } from "../../test/support/mail.ts";
import type { ModelRequest } from "../../test/support/model-server.ts";
import { pdfOf } from "../../test/support/pdf.ts";
import { mailboxOf } from "../stored-mail.ts";
import { historyOf, questionsIn } from "../topics/history.ts";

export const REGULAR = "regular@example.com";
export const TALKER = "talker@example.com";
export const SUPPLIER = "supplier@example.com";
export const PUBLISHER = "news@example.com";
const FIRST_ORDER = 1_000_000;
const SPAN = 60 * DAY;
const BATCH = 500;

const actor = { kind: "person" as const, id: "bench", name: "Bench", userId: null, scopes: SCOPES, mailboxIds: null };

/** Half of the mails are imported exchanges. At 20,000, the flow has 200 steps, a thread 300 mails and a PDF 100 pages. */
export function shopOf(questionsFolder: string, mails: number) {
  const questions = questionsIn(questionsFolder);
  const share = (atFullSize: number, least: number) => Math.max(least, Math.round((atFullSize * mails) / 20_000));
  const labels = [...questions.keys()];
  const categories = labels.slice(0, share(40, 4));
  const labelOf = (number: number) => labels[(number * 7) % (categories.length + 1)] ?? "";
  const question = (number: number) => {
    const own = questions.get(labelOf(number)) ?? [];
    return own[Math.floor(number / 3) % own.length] ?? "";
  };
  const addressOf = (number: number) =>
    number % 5 === 0 ? REGULAR : `buyer${number % Math.ceil(mails / 6)}@example.com`;
  const began = Date.now() - SPAN;
  const dated = (at: number) => ({ Date: new Date(at).toUTCString() });

  function liveMail(number: number) {
    const more = number % 10 === 3 ? ` Also, ${question(number + 1)}` : "";
    const text = `Hello,\n\n${question(number)}${more}\nIt is about order ${FIRST_ORDER + number}.\n\nThanks,\nDana`;
    const receivedAt = began + Math.floor((SPAN * number) / (mails / 2));
    const subject = `${labelOf(number).replaceAll("_", " ")} ${FIRST_ORDER + number}`;
    return { source: mailFrom({ from: addressOf(number), subject, text, headers: dated(receivedAt) }), receivedAt };
  }

  function thread() {
    let inReplyTo: string | undefined;
    return Array.from({ length: share(300, 8) }, (_, number) => {
      const receivedAt = began + number * HOUR;
      const ours = number % 2 === 0 && number > 0;
      const [from, to] = ours ? [OUR_ADDRESS, TALKER] : [TALKER, OUR_ADDRESS];
      const text = Array.from({ length: 8 }, (_, line) => question(number * 8 + line)).join("\n");
      const source = mailFrom({ from, to, subject: "Re: A long story", text, inReplyTo, headers: dated(receivedAt) });
      inReplyTo = source.messageId;
      return { source, receivedAt, direction: ours ? ("out" as const) : ("in" as const) };
    });
  }

  function invoice() {
    const line = (number: number) => `(${question(number).replace(/[^\w ]/g, "")}) Tj 0 -14 Td`;
    const page = (at: number) => Array.from({ length: 45 }, (_, row) => line(at * 45 + row)).join(" ");
    // A comment weighs each page down as a scanned picture would.
    const pages = Array.from({ length: share(100, 1) }, (_, at) =>
      Buffer.from(`BT /F1 9 Tf 40 800 Td ${page(at)} ET\n%${randomBytes(100_000).toString("base64")}\n`),
    );
    const file = pdfOf(["Total due: 1,250.00 EUR", ...pages.slice(1)]).toString("base64");
    const head = 'Content-Type: application/pdf; name="invoice.pdf"\nContent-Transfer-Encoding: base64';
    const text = `--b\n\nOur invoice is attached.\n--b\n${head}\n\n${file.replace(/.{76}/g, "$&\n")}\n--b--`;
    const headers = { "Content-Type": 'multipart/mixed; boundary="b"' };
    return { source: mailFrom({ from: SUPPLIER, subject: "Invoice", text, headers }), receivedAt: Date.now() };
  }

  function newsletter() {
    const row = (number: number) =>
      `<tr><td style="padding:4px"><a href="https://example.com/${number}">${question(number)}</a></td></tr>`;
    const text = `<table>${Array.from({ length: share(8000, 1) }, (_, number) => row(number)).join("\n")}</table>`;
    const headers = { "Content-Type": "text/html; charset=utf-8" };
    return { source: mailFrom({ from: PUBLISHER, subject: "News", text, headers }), receivedAt: Date.now() };
  }

  /** The newest fiftieth of the questions has no answer. */
  function history() {
    const { exchanges } = historyOf(questions, 9001, { size: Math.round(mails / 4 / (8 + 5 / 3)) });
    const entries = exchanges.flatMap(({ mail: { replyTo, subject, newText }, reply }, number) => {
      const at = Date.now() - DAY - (SPAN * number) / exchanges.length;
      const from = `${replyTo?.name} <${replyTo?.address}>`;
      const asked = mailFrom({ from, subject, text: newText, headers: dated(at) });
      const answer = { from: OUR_ADDRESS, to: from, subject: `Re: ${subject}`, inReplyTo: asked.messageId };
      return number < mails / 200 ? [asked] : [asked, mailFrom({ ...answer, text: reply, headers: dated(at + HOUR) })];
    });
    return entries.map((source) => `From x Mon Mar 16 10:00:00 2026\n${source}\n`).join("");
  }

  const flow = flowOver(categories);
  async function deliver(store: Store, delivered: { source: Buffer; receivedAt: number }[]) {
    const mailbox = await mailboxOf(store);
    for (let first = 0; first < delivered.length; first += BATCH) {
      const batch = delivered.slice(first, first + BATCH);
      const whole = batch.map((one) => ({ direction: "in" as const, history: false, location: null, ...one }));
      await ingest(store, mailbox.id, await readArrivals(mailbox, whole), portsFor(store));
    }
  }

  return {
    /** The scripted model knows each mail's category, and hands any text back. */
    model({ schema, user }: ModelRequest) {
      const label = labelOf(Number(user.match(/\b1\d{6}\b/)?.[0]) - FIRST_ORDER);
      if (schema?.properties?.category)
        return { json: { category: categories.includes(label) ? label : "none of these" } };
      return { json: { text: user.slice(0, 500) } };
    },
    /** Leaves the newest fifth of the live mail to the model, which a server must then work off. */
    async fill(data: string, env: Record<string, string | undefined>, modelEnv: Record<string, string>) {
      mkdirSync(data, { recursive: true });
      const live = Array.from({ length: mails / 2 }, (_, number) => liveMail(number));
      const forModel = live.splice(-mails / 10);
      const rows = Array.from(
        { length: mails * 2 },
        (_, at) => `${FIRST_ORDER + at};${at < mails / 2 ? addressOf(at) : `old${at}@example.com`};shipped;2026-12-01`,
      );
      const files = {
        "flow.json": JSON.stringify(flow),
        "orders.csv": ["order;email;status;delivered", ...rows].join("\n"),
        "history.mbox": history(),
      };
      for (const [name, text] of Object.entries(files)) writeFileSync(join(data, name), text);

      let store = await openStore(createConfig(data, "http://127.0.0.1", env));
      const uploading = (text: string) => ({ store, actor, upload: ReadableStream.from([Buffer.from(text)]) });
      await perform("saveTable", { name: "orders", addressColumn: "email" }, uploading(files["orders.csv"]));
      await applyEnvironment(store, readFlow(Buffer.from(files["flow.json"])));
      await perform("uploadHistory", { mailboxId: (await mailboxOf(store)).id }, uploading(files["history.mbox"]));
      await deliver(store, [...live, ...thread(), invoice(), newsletter()]);
      await store.close();

      store = await openStore(createConfig(data, "http://127.0.0.1", { ...env, ...modelEnv }));
      await deliver(store, forModel);
      await indexMessages(store, Number.POSITIVE_INFINITY);
      await store.close();
    },
  };
}

/** Each category has a branch of five steps, one of which calls a flow that finds the order. */
function flowOver(categories: string[]) {
  const findOrder = {
    name: "Find the order",
    start: "find",
    steps: {
      find: { kind: "extract", fields: { number: { type: "order-number" } }, next: "look" },
      look: { kind: "lookup", table: "orders", column: "order", key: "number", as: "order", next: "back" },
      back: { kind: "go-back" },
    },
  };
  const recent = { field: "variable", variable: "order.delivered", test: "within-last-days", value: "14" };
  const branch = (name: string, at: number) => ({
    [`tag ${at}`]: { kind: "tag", tags: [`topic-${at}`], priority: at % 4 ? undefined : "high", next: `call ${at}` },
    [`call ${at}`]: { kind: "call", flow: findOrder, next: `if ${at}` },
    [`if ${at}`]: { kind: "if", branches: [{ conditions: [recent], next: `new ${at}` }], otherwise: `old ${at}` },
    [`new ${at}`]: { kind: "reply", template: `About ${name}: your order is {{ order.status }}.` },
    [`old ${at}`]: { kind: "reply", template: `About ${name}: we will refund you by Friday.` },
  });
  const sorted = categories.map((name, at) => [name, { keywords: [name.replaceAll("_", " ")], next: `tag ${at}` }]);
  const isInvoice = { field: "subject", test: "contains", value: "invoice" };
  const steps = {
    first: { kind: "if", branches: [{ conditions: [isInvoice], next: "amount" }], otherwise: "sort" },
    amount: { kind: "extract", from: "attachments", fields: { due: { type: "amount-due" } }, next: "thanks" },
    thanks: { kind: "reply", template: "We will pay {{ due }}." },
    sort: { kind: "classify", categories: Object.fromEntries(sorted) },
  };
  return { format: 1, name: "Large", start: "first", steps: Object.assign(steps, ...categories.map(branch)) };
}
