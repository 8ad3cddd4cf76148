import { ORDER_FIELDS, type Order, type OrderField } from "#engine/steps/order-fields.ts";
import { wordsOf } from "#platform/base/text.ts";

/** Each plain status, in Czech, and as shops and spreadsheets also write it, without accents. */
const STATUSES: [english: string, czech: string, written: RegExp][] = [
  ["received", "přijata", /^(?:received|new|nov[aye]|prijat[ao]|nevyrizen[ao])$/],
  ["awaiting payment", "čeká na platbu", /^(?:(?:awaiting|pending) payment|unpaid|ceka(?: se)? na (?:platbu|uhradu))$/],
  ["being prepared", "připravuje se", /^(?:being prepared|processing|(?:vyrizuje|pripravuje|zpracovava) se)$/],
  ["on hold", "pozastavena", /^(?:on hold|pozastaven[ao])$/],
  ["partly shipped", "částečně odeslána", /^(?:(?:partly|partially|partial) shipped|castecne odeslan[ao])$/],
  ["shipped", "odeslána", /^(?:shipped|dispatched|sent|odeslan[ao]|expedovan[ao]|predan[ao] (?:do|pre)pravci)$/],
  ["delayed", "zdržela se v přepravě", /^delayed$/],
  ["ready for pickup", "připravena k vyzvednutí", /^(?:ready (?:for )?pickup|(?:pripraven[ao] )?k vyzvednuti)$/],
  ["delivered", "doručena", /^(?:delivered|dorucen[ao])$/],
  ["completed", "vyřízena", /^(?:completed?|fulfilled|vyrizen[ao]|vybavena|dokoncen[ao])$/],
  ["cancelled", "zrušena", /^(?:cancell?ed|storno(?:van[ao])?|zrusen[ao])$/],
  ["refunded", "peníze vráceny", /^(?:refunded|penize vraceny|refundovan[ao])$/],
];

export const FIELD_NAMES = Object.keys(ORDER_FIELDS) as OrderField[];

/** A status that is none of the plain ones keeps the shop's own words. */
export function plainOrder(read: (field: OrderField) => string): Order {
  const order = Object.fromEntries(FIELD_NAMES.map((field) => [field, read(field).trim()])) as Order;
  const words = wordsOf(order.status).join(" ");
  const [status = order.status, czech = status] = STATUSES.find(([, , written]) => written.test(words)) ?? [];
  return { ...order, status, status_cs: czech, total: order.total.replace(/^\d+\.\d$/, "$&0") };
}
