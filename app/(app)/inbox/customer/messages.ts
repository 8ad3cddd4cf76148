import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("inbox/customer", {
  pickRow: "Pick which is meant",
  merge: "Merge or link",
  split: "Split the conversation",
  which: "Which one is meant?",
  use: "Go on with this",
  inUse: "In use",
  asking: "Asking the shop…",
  none: "Nothing under this address.",
  more: "{count, plural, other {Show # more}}",
  beyond: "{count, plural, one {# more is not shown.} other {# more are not shown.}}",
  paid: "{paid, select, yes {yes} no {no} other {{paid}}}",
  fields: {
    ordered_on: "Ordered",
    shipped_on: "Shipped",
    delivered_on: "Delivered",
    total: "Total",
    paid: "Paid",
    items: "Items",
    carrier: "Carrier",
    tracking_number: "Parcel",
    tracking_url: "Tracking",
  },
});
