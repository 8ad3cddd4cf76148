import icon from "@lucide/icons/icons/package-search";
import { z } from "zod";
import { daysBetween, localClock } from "#engine/calendar/days.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import { valueAt } from "#platform/base/json.ts";
import { phrase } from "#platform/base/phrase.ts";
import { clip } from "#platform/base/text.ts";
import { asListOf } from "./answer-fields.ts";
import { handOverFor, nextStep } from "./common.ts";
import { dayIn, momentIn, parseDate } from "./dates.ts";
import { choiceOf, field } from "./form.ts";
import { undecided } from "./found-rows.ts";
import { comparable, plainKey, withKey } from "./keys.ts";
import { ORDER_FIELDS, ORDER_LABELS, type Order } from "./order-fields.ts";
import { findOrderNumbers, severalOrders } from "./order-numbers.ts";
import { defineStep, type StepContext, type StepResult } from "./step.ts";
import { variableName, writtenIn } from "./variables.ts";

const RECENT_DAYS = 60;
const LONGEST_TEXT = 50_000;

const PICKS = {
  meant: "The one named, else their only recent one",
  newest: "The one named, else their newest",
  all: "All of theirs, as a list",
};

const settings = z.strictObject({
  pick: field(choiceOf(PICKS).default("meant"), {
    widget: "choice",
    label: "Which order",
    help: "It looks in the connected shops and in a table named Orders, and only among the sender's own.",
    options: PICKS,
  }),
  as: field(variableName.default("order"), {
    widget: "text",
    label: "Call the result",
    help: "Later steps use it by this name.",
  }),
  next: nextStep,
  notFound: nextStep,
});

type Settings = z.output<typeof settings>;

export const orders = defineStep({
  kind: "orders",
  title: "Look up the order",
  icon,
  tone: "finds",
  description: "Finds the sender's order in Shopify, WooCommerce, Shoptet or a table.",
  settings,
  starting: (say) => ({ as: say("order") }),
  exits: () => [
    { outcome: "next", label: phrase("Found"), path: ["next"] },
    { outcome: "not-found", label: phrase("Not found"), path: ["notFound"], unconnected: NOT_FOUND },
  ],
  summary: ({ pick }) =>
    pick === "all" ? phrase("Lists the sender's orders.") : phrase("Finds the order that the sender means."),
  readsOutside: true,
  rungs: () => ["rule"],
  provides({ pick, as }) {
    const found = { name: as, origin: "lookup", except: "not-found" } as const;
    if (pick === "all") return [{ ...found, fields: "any", types: asListOf(ORDER_FIELDS) }];
    return [{ ...found, fields: Object.keys(ORDER_FIELDS), types: ORDER_FIELDS, labels: ORDER_LABELS }];
  },
  takes: () => ["order_number"],
  search: () => ({ keys: [], rows: (_key, context) => find(context, (all) => all) }),
  needs: () => ({ orders: true }),
  question: ({ pick, as }) => ({ pick, as }),
  async run(settings, context) {
    const source = await context.ports.lookup?.orders?.source();
    return source === "shop" ? { work: true } : settle(settings, context);
  },
  work: settle,
});

async function settle({ pick, as }: Settings, context: StepContext): Promise<StepResult> {
  const earlier = valueAt((await context.ports.conversation?.foundEarlier())?.[as]?.value, ["number"]);
  try {
    const found = await find(context, (all) => (pick === "all" ? all : meant(all, pick, earlier, context)));
    const [first] = found;
    if (!first) return { outcome: "not-found" };
    const confirms = found.map(({ number }) => comparable(number));
    if (pick !== "all" && found.length > 1)
      return { handOver: whichOrder(found), set: { [as]: { ...undecided(found), confirms } } };
    return { outcome: "next", set: { [as]: { value: pick === "all" ? found : first, origin: "lookup", confirms } } };
  } catch (error) {
    return handOverFor(error);
  }
}

async function find({ ports, mailbox }: StepContext, choose: (orders: Order[]) => Order[]): Promise<Order[]> {
  const port = ports.lookup?.orders;
  if (!port || !(await port.source())) throw new SortroomError("missing", NOT_CONNECTED);
  return (await port.find(choose)).map((order) => withDays(order, mailbox.timeZone));
}

/** A customer is told days, where a shop gives times. */
export function withDays(order: Order, timeZone: StepContext["mailbox"]["timeZone"]): Order {
  const dayOf = (time: string) => (momentIn(time) && dayIn(time, timeZone)) || time;
  return {
    ...order,
    ordered_on: dayOf(order.ordered_on),
    shipped_on: dayOf(order.shipped_on),
    delivered_on: dayOf(order.delivered_on),
  };
}

/** The orders that may be meant. A number that is not theirs finds none, and never another of theirs. */
function meant(all: Order[], pick: Settings["pick"], earlier: unknown, context: StepContext): Order[] {
  const named = numbersIn(context, all);
  if (named.length > 1) throw new SortroomError("invalid", severalOrders(named));
  // Whoever writes back does not repeat their order number.
  const [number = earlier] = named;
  const recent = all.filter((order) => isRecent(order, context.now));
  const unnamed = pick === "newest" && all.every(dayOrdered) ? all.slice(0, 1) : recent.length > 0 ? recent : all;
  return typeof number === "string" ? withKey(all, number, (order) => order.number) : unnamed;
}

function numbersIn({ given, request, unanswered, mail }: StepContext, all: Order[]): string[] {
  if (given?.order_number) return [given.order_number];
  const known = all.map(({ number }) => number);
  const within = (text: string) => findOrderNumbers(text.slice(0, LONGEST_TEXT).normalize(), known);
  // Each of several requests may be about another order.
  const places = [request?.quote ?? "", writtenIn(unanswered), mail.signature ?? ""];
  const numbers = places.map(within).find((found) => found.length > 0) ?? [];
  return [...new Map(numbers.map((number) => [plainKey(number), number])).values()];
}

const dayOrdered = ({ ordered_on }: Order) => parseDate(ordered_on);

function isRecent(order: Order, now: number): boolean {
  const day = dayOrdered(order);
  return !day || daysBetween(day, localClock("UTC", now).day) <= RECENT_DAYS;
}

function whichOrder(candidates: Order[]): Problem {
  const orders = clip(candidates.map(({ number }) => number).join(", "), 200);
  return {
    code: "which-order",
    message: `It is not clear which of the sender's orders is meant: ${orders}.`,
    remedy: "Pick the one that is meant, ask them, or write a reply that covers each.",
    values: { orders },
    lacksData: true,
  };
}

const NOT_FOUND: Problem = {
  code: "order-not-found",
  message: "No such order was placed with this sender's address.",
  remedy: "Check whether they ordered from another address, and write the reply yourself.",
  lacksData: true,
};

const NOT_CONNECTED: Problem = {
  code: "orders-not-connected",
  message: "The flow could answer this from your orders, but none are connected yet.",
  remedy:
    "Answer this one yourself. Then connect your shop in Settings, under Shops, or upload a table named Orders under Tables.",
};
