import { asTyped, joined, type Phrase, phrase } from "#platform/base/phrase.ts";

/** What is known of an order, from whichever shop or table. */
export const ORDER_FIELDS = {
  number: "text",
  status: "text",
  status_cs: "text",
  ordered_on: "date",
  shipped_on: "date",
  delivered_on: "date",
  total: "money",
  currency: "text",
  paid: "text",
  items: "text",
  carrier: "text",
  tracking_number: "text",
  tracking_url: "text",
  email: "text",
  id: "text",
} as const;

export type OrderField = keyof typeof ORDER_FIELDS;

export const ORDER_LABELS: Record<OrderField, Phrase> = {
  number: phrase("Order number"),
  status: phrase("Status in English"),
  status_cs: phrase("Status in Czech"),
  ordered_on: phrase("Day ordered"),
  shipped_on: phrase("Day shipped"),
  delivered_on: phrase("Day delivered"),
  total: phrase("Total price"),
  currency: phrase("Currency"),
  paid: phrase("Paid (yes or no)"),
  items: phrase("Goods"),
  carrier: phrase("Carrier"),
  tracking_number: phrase("Tracking number"),
  tracking_url: phrase("Tracking link"),
  email: phrase("Customer's address"),
  id: phrase("The shop's own id"),
};

const isOrderField = (key: string): key is OrderField => Object.hasOwn(ORDER_FIELDS, key);

/** A path as cards and notes say it: an order's field as the pickers name it, and any other as it is written. */
export function valueName(path: string): Phrase {
  const [name = "", ...fields] = path.split(".");
  const key = fields.join(".");
  // Any row may have a `number` or an `id`, but `delivered_on` means the same wherever it is.
  if (!isOrderField(key) || !(key.includes("_") || /^(?:order|objedn[aá]vka)/i.test(name))) return asTyped(path);
  // The order may be a table's row, whose status is in any language.
  const label = key === "status" ? phrase("Status") : ORDER_LABELS[key];
  return joined([asTyped(name.replaceAll("_", " ")), label], " › ");
}

/** A field that its source lacks is empty. */
export type Order = Record<OrderField, string>;

/** Bound to the reply address and the mailbox, as every port is. */
export interface OrdersPort {
  /** What serves the mailbox. A shop is asked over the network. */
  source(): Promise<"shop" | "table" | undefined>;
  /** `choose` gets the sender's orders, newest first. Some shops tell the items and tracking only of those that it returns. */
  find(choose: (orders: Order[]) => Order[]): Promise<Order[]>;
}
