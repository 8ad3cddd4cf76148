import icon from "@lucide/icons/icons/table-2";
import { z } from "zod";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import { phrase } from "#platform/base/phrase.ts";
import { nextStep, secretName } from "./common.ts";
import { choiceOf, field } from "./form.ts";
import type { Row } from "./ports.ts";
import { defineStep, type StepContext, type StepResult } from "./step.ts";
import { fillUrl, inventedKey, slotsIn, urlWithValues } from "./url.ts";
import { readVariable, variableName } from "./variables.ts";

const SOURCES = { table: "A table", http: "A web address" };
const ACCESS = {
  sender: "Only the customer it belongs to",
  public: "Anyone who writes in",
};
const forTable = { key: "source", is: ["table"] };
const forHttp = { key: "source", is: ["http"] };

const settings = z
  .strictObject({
    source: field(choiceOf(SOURCES).default("table"), { widget: "choice", label: "Look in", options: SOURCES }),
    table: field(z.string().default(""), { widget: "table", label: "Table", showIf: forTable }),
    column: field(z.string().optional(), {
      widget: "column",
      label: "Find the row whose column",
      help: "Leave it empty to find the sender's own row.",
      showIf: forTable,
    }),
    key: field(z.string().optional(), { widget: "variable", label: "Equals", showIf: forTable }),
    url: field(urlWithValues.optional(), {
      widget: "short-template",
      label: "Web address",
      help: "It is read with GET and must answer in JSON.",
      placeholder: "https://shop.example/api/orders/{{ order_number }}",
      showIf: forHttp,
    }),
    secret: field(secretName, { widget: "secret", label: "Secret", showIf: forHttp }),
    resultField: field(z.string().optional(), {
      widget: "text",
      label: "Part of the answer",
      help: "Leave it empty to use the whole answer.",
      placeholder: "data.order",
      showIf: forHttp,
    }),
    access: field(choiceOf(ACCESS).default("sender"), {
      widget: "choice",
      label: "Who may learn the answer",
      options: ACCESS,
      showIf: forHttp,
    }),
    addressField: field(z.string().min(1).default("email"), {
      widget: "text",
      label: "Field with the customer's address",
      help: "Unless the answer is for anyone, it counts only when this field holds the address that the reply goes to.",
      showIf: forHttp,
    }),
    as: field(variableName.default("row"), {
      widget: "text",
      label: "Call the result",
      help: "Later steps use it by this name.",
    }),
    next: nextStep,
    notFound: nextStep,
  })
  .superRefine(({ source, table, column, key, url }, check) => {
    const needed = source === "http" ? { url } : column || key ? { table, column, key } : { table };
    for (const [name, value] of Object.entries(needed)) if (!value) check.addIssue({ code: "custom", path: [name] });
  });

type LookupSettings = z.output<typeof settings>;

export const lookup = defineStep({
  kind: "lookup",
  title: "Look up",
  icon,
  tone: "finds",
  description: "Finds the sender's row in a table, or asks another system.",
  settings,
  starting: (say) => ({ table: say("orders"), as: say("order") }),
  exits: () => [
    { outcome: "next", label: phrase("Found"), path: ["next"] },
    {
      outcome: "not-found",
      label: phrase("Not found"),
      path: ["notFound"],
      unconnected: {
        code: "row-not-found",
        message: "The look-up found nothing that belongs to this sender.",
        remedy: "Check whether they ordered from another address, and write the reply yourself.",
        lacksData: true,
      },
    },
  ],
  summary({ source, table, key, url = "" }) {
    const place = source === "http" ? (URL.parse(url)?.host ?? url) : table;
    if (source === "table" && key) return phrase("Looks up {key} in {place}.", { key, place });
    return phrase("Looks the sender up in {place}.", { place });
  },
  readsOutside: true,
  rungs: () => ["rule"],
  provides: ({ source, table, as }) => [
    { name: as, origin: "lookup", except: "not-found", fields: source === "table" ? { table } : "any" },
  ],
  search: (settings) => ({ keys: keysOf(settings), rows: (key, context) => lookUp(settings, key, context) }),
  uses: (settings) => keysOf(settings).map((path) => path.split(".")),
  needs: ({ source, table, column, secret, url = "" }) =>
    source === "table" ? { table: { name: table, column } } : { secret: secret ? { name: secret, url } : undefined },
  question: ({ next: _next, notFound: _notFound, ...request }) => request,
  run: (settings, context) => (settings.source === "http" ? { work: true } : settle(settings, context)),
  work: settle,
});

/** The variables that a look-up is keyed by. */
function keysOf({ source, key, url = "" }: LookupSettings): string[] {
  return source === "http" ? slotsIn(url) : key ? [key] : [];
}

/**
 * The rows that this correspondent may see. `key` stands in for the step's variables, for callers that have their
 * own; the sender and the mailbox always come from the run.
 */
async function lookUp(settings: LookupSettings, key: string | undefined, context: StepContext): Promise<Row[]> {
  const port = context.ports.lookup;
  if (!port) throw new SortroomError("missing", NO_LOOKUPS);
  const textAt = (path: string) =>
    key === undefined || /^(?:sender|mailbox)\./.test(path) ? readVariable(context, path)?.value : key;
  const { source, table, column, secret, resultField, access, addressField } = settings;
  if (source === "http") {
    const url = fillUrl(settings.url ?? "", textAt);
    return url ? port.http({ url, secret, resultField, addressField: access === "public" ? null : addressField }) : [];
  }
  if (!column) return port.table(table);
  const value = textAt(settings.key ?? "");
  return value === undefined ? [] : port.table(table, { column, key: value });
}

async function settle(settings: LookupSettings, context: StepContext): Promise<StepResult> {
  const invented = inventedKey(context, keysOf(settings));
  if (invented) return { handOver: invented };
  try {
    const [first, ...others] = await lookUp(settings, undefined, context);
    if (!first) return { outcome: "not-found" };
    // Of several rows, such as an order's lines, only what they agree on is known.
    const agree = (name: string) => others.every((row) => JSON.stringify(row[name]) === JSON.stringify(first[name]));
    const unclear = [...new Set([first, ...others].flatMap(Object.keys))].filter((name) => !agree(name));
    const value = Object.fromEntries(Object.entries(first).filter(([name]) => !unclear.includes(name)));
    const set = { [settings.as]: { value, origin: "lookup" as const, ...(unclear.length > 0 && { unclear }) } };
    return { outcome: "next", set, detail: { rows: others.length + 1 } };
  } catch (error) {
    if (error instanceof SortroomError && error.kind !== "unavailable") return { handOver: error.problem };
    throw error;
  }
}

const NO_LOOKUPS: Problem = {
  code: "no-lookups",
  message: "Look-ups need the app's tables and settings, which this run does not have.",
  remedy: "Try the flow in the app.",
};
