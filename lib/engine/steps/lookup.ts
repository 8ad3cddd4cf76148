import { z } from "zod";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import { nextStep, secretName } from "./common.ts";
import { choiceOf, field } from "./form.ts";
import type { Row } from "./ports.ts";
import { defineStep, type StepContext, type StepResult } from "./step.ts";
import { fillUrl, inventedKey, slotsIn, urlWithValues } from "./url.ts";
import { readVariable, variableName } from "./variables.ts";

const SOURCES = { table: { en: "A table", cs: "Tabulka" }, http: { en: "A web address", cs: "Webová adresa" } };
const ACCESS = {
  sender: { en: "Only the customer it belongs to", cs: "Jen zákazník, kterému patří" },
  public: { en: "Anyone who writes in", cs: "Kdokoli, kdo napíše" },
};
const forTable = { key: "source", is: ["table"] };
const forHttp = { key: "source", is: ["http"] };

const settings = z
  .strictObject({
    source: field(choiceOf(SOURCES).default("table"), {
      widget: "choice",
      label: { en: "Look in", cs: "Kde hledat" },
      options: SOURCES,
    }),
    table: field(z.string().default(""), { widget: "table", label: { en: "Table", cs: "Tabulka" }, showIf: forTable }),
    column: field(z.string().optional(), {
      widget: "column",
      label: { en: "Find the row whose column", cs: "Najít řádek, jehož sloupec" },
      help: {
        en: "Leave it empty to find the sender's own row.",
        cs: "Necháte-li pole prázdné, najde se řádek odesílatele.",
      },
      showIf: forTable,
    }),
    key: field(z.string().optional(), {
      widget: "variable",
      label: { en: "Equals", cs: "Se rovná" },
      showIf: forTable,
    }),
    url: field(urlWithValues.optional(), {
      widget: "short-template",
      label: { en: "Web address", cs: "Webová adresa" },
      help: { en: "It is read with GET and must answer in JSON.", cs: "Čte se metodou GET a musí odpovědět v JSON." },
      placeholder: "https://shop.example/api/orders/{{ order_number }}",
      showIf: forHttp,
    }),
    secret: field(secretName, { widget: "secret", label: { en: "Secret", cs: "Tajný klíč" }, showIf: forHttp }),
    resultField: field(z.string().optional(), {
      widget: "text",
      label: { en: "Part of the answer", cs: "Část odpovědi" },
      help: { en: "Leave it empty to use the whole answer.", cs: "Prázdné pole znamená celou odpověď." },
      placeholder: "data.order",
      showIf: forHttp,
    }),
    access: field(choiceOf(ACCESS).default("sender"), {
      widget: "choice",
      label: { en: "Who may learn the answer", cs: "Kdo se smí odpověď dozvědět" },
      options: ACCESS,
      showIf: forHttp,
    }),
    addressField: field(z.string().min(1).default("email"), {
      widget: "text",
      label: { en: "Field with the customer's address", cs: "Pole s adresou zákazníka" },
      help: {
        en: "Unless the answer is for anyone, it counts only when this field holds the address that the reply goes to.",
        cs: "Není-li odpověď pro kohokoli, platí jen tehdy, když toto pole obsahuje adresu, na kterou se odpovídá.",
      },
      showIf: forHttp,
    }),
    as: field(variableName.default("row"), {
      widget: "text",
      label: { en: "Call the result", cs: "Název výsledku" },
      help: { en: "Later steps use it by this name.", cs: "Pod tímto názvem jej použijí další kroky." },
    }),
    next: nextStep,
    notFound: nextStep,
  })
  .superRefine(({ source, table, column, key, url }, check) => {
    const needed = source === "http" ? { url } : column || key ? { table, column, key } : { table };
    for (const [name, value] of Object.entries(needed)) if (!value) check.addIssue({ code: "custom", path: [name] });
  });

export type LookupSettings = z.output<typeof settings>;

export const lookup = defineStep({
  kind: "lookup",
  title: { en: "Look up", cs: "Vyhledat" },
  description: {
    en: "Finds the sender's row in a table, or asks another system.",
    cs: "Najde řádek odesílatele v tabulce nebo se zeptá jiného systému.",
  },
  settings,
  starting: (language) =>
    language === "cs" ? { table: "objednávky", as: "objednavka" } : { table: "orders", as: "order" },
  exits: () => [
    { outcome: "next", label: { en: "Found", cs: "Nalezeno" }, path: ["next"] },
    {
      outcome: "not-found",
      label: { en: "Not found", cs: "Nenalezeno" },
      path: ["notFound"],
      unconnected: {
        code: "row-not-found",
        message: "The look-up found nothing that belongs to this sender.",
        remedy: "Check whether they ordered from another address, and write the reply yourself.",
      },
    },
  ],
  summary({ source, table, key, url = "" }) {
    const place = source === "http" ? URL.parse(url)?.host : table;
    const by = source === "table" && key;
    return {
      en: by ? `Looks up ${by} in ${place}.` : `Looks the sender up in ${place}.`,
      cs: by ? `Vyhledá ${by} ve zdroji ${place}.` : `Vyhledá odesílatele ve zdroji ${place}.`,
    };
  },
  rungs: () => ["rule"],
  provides: ({ source, table, as }) => [
    { name: as, origin: "lookup", except: "not-found", fields: source === "table" ? { table } : "any" },
  ],
  uses: (settings) => keysOf(settings).map((path) => path.split(".")),
  needs: ({ source, table, column, secret, url = "" }) =>
    source === "table" ? { table: { name: table, column } } : { secret: secret ? { name: secret, url } : undefined },
  question: ({ next: _next, notFound: _notFound, ...request }) => request,
  run: (settings, context) => (settings.source === "http" ? { work: true } : settle(settings, context)),
  work: settle,
});

/** The variables that a look-up is keyed by. */
export function keysOf({ source, key, url = "" }: LookupSettings): string[] {
  return source === "http" ? slotsIn(url) : key ? [key] : [];
}

/**
 * The rows that this correspondent may see. `key` stands in for the step's variables, for callers that have their
 * own; the sender and the mailbox always come from the run.
 */
export async function lookUp(settings: LookupSettings, key: string | undefined, context: StepContext): Promise<Row[]> {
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
