// Fills a store with invented mail through the real `ingest`, for any benchmark that needs a busy shop.

import { readArrivals } from "#core/conversations/arrival.ts";
import { ingest } from "#core/conversations/ingest.ts";
import { indexMessages } from "#core/conversations/message-search.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { rollUp } from "#features/reports/roll-up.ts";
import { DAY } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { applyEnvironment } from "#server/worker/environment.ts";
import { portsFor } from "#server/worker/ports.ts";

const BATCH = 500;
const SPAN = 365 * DAY;
const MAILS_PER_CUSTOMER = 3;

const FLOW = {
  format: 1,
  name: "Busy shop",
  start: "sort",
  steps: {
    sort: {
      kind: "classify",
      categories: {
        hours: { keywords: ["opening"], next: "hours-reply" },
        refund: { keywords: ["refund"], next: "refund-reply" },
        complaint: { keywords: ["reklamace"], next: "complaint-tag" },
        thanks: { keywords: ["thanks", "děkuji"] },
      },
      otherwise: "share",
    },
    "complaint-tag": { kind: "tag", tags: ["complaint"], priority: "high", next: "complaint-reply" },
    share: { kind: "assign", next: "ask" },
    ask: { kind: "person" },
    "hours-reply": { kind: "reply", template: "We open at nine.", send: "automatic" },
    "refund-reply": { kind: "reply", template: "Hello {{ sender.name }},\n\nwe have your request for a refund." },
    "complaint-reply": { kind: "reply", template: "Dobrý den,\n\nreklamaci jsme přijali." },
  },
};

/** Of every ten mails, four wait for approval, one needs a person, one is a newsletter and four are done. */
const KINDS = [
  { text: "I would like a refund for the lamp, which arrived with a cracked shade." },
  { text: "Many thanks, the parcel came today and all is well." },
  { text: "Posílám podklady k případu, jde o reklamace prasklé mísy." },
  { text: "Děkuji, zásilka dorazila v pořádku." },
  { text: "Could you make the oak shelf ten centimetres longer?" },
  { text: "Please refund the second kettle, as I was charged twice." },
  { text: "That answers it, thanks for the quick help." },
  { text: "Jak probíhá reklamace konvice, která přestala hřát?" },
  { text: "Děkuji za rychlé vyřízení." },
  { text: "This month in packaging: paper tape and what it costs.", headers: "Precedence: bulk\r\n" },
];
const FILLER = "I ordered it from your shop some weeks ago, and can send photographs if they help. ".repeat(6);

/** Gives the mailbox that the store's environment names the flow above, and reply targets. */
export async function setUpShop(store: Store): Promise<void> {
  await applyEnvironment(store, readFlow(Buffer.from(JSON.stringify(FLOW))));
  const replyTargets = [{ hours: 8 }, { category: "refund", hours: 4 }];
  await store.db.update(mailboxes).set({ settings: { ...(await mailboxOf(store)).settings, replyTargets } });
}

export async function mailboxOf(store: Store) {
  const [mailbox] = await store.db.select().from(mailboxes);
  if (!mailbox) throw new Error("The environment names no mailbox.");
  return mailbox;
}

/** Each mail starts a conversation. Two in ten are tagged and of high priority, and one is assigned. */
export async function storeMails(store: Store, count: number): Promise<void> {
  const mailbox = await mailboxOf(store);
  const since = Date.now() - SPAN;
  for (let first = 0; first < count; first += BATCH) {
    const delivered = Array.from({ length: Math.min(BATCH, count - first) }, (_, offset) => {
      const number = first + offset;
      const receivedAt = since + Math.floor((SPAN * number) / count);
      const source = mailNumber(number, number % Math.ceil(count / MAILS_PER_CUSTOMER), mailbox.address, receivedAt);
      return { source, direction: "in" as const, history: false, receivedAt, location: null };
    });
    await ingest(store, mailbox.id, await readArrivals(mailbox, delivered), portsFor(store));
  }
  await indexMessages(store, Number.POSITIVE_INFINITY);
  await rollUp(store, Number.POSITIVE_INFINITY);
}

/** Every mail has the word "order" and a number of its own, 1000000 and up. */
function mailNumber(number: number, customer: number, to: string, at: number): Buffer {
  const { text, headers = "" } = KINDS[number % KINDS.length] ?? {};
  const head = [
    `From: Customer ${customer} <customer${customer}@example.com>`,
    `To: ${to}`,
    `Subject: Order ${1_000_000 + number}`,
    `Date: ${new Date(at).toUTCString()}`,
    `Message-ID: <${number}@example.com>`,
    "Content-Type: text/plain; charset=utf-8",
  ];
  return Buffer.from(
    `${head.join("\r\n")}\r\n${headers}\r\nHello,\r\n\r\n${text} ${FILLER}\r\n\r\nCustomer ${customer}\r\n`,
  );
}
