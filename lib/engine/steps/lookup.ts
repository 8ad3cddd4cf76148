import icon from "@lucide/icons/icons/table-2";
import { z } from "zod";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import { isGraphQl, mutates } from "#platform/base/graphql.ts";
import { phrase } from "#platform/base/phrase.ts";
import { answerFields, asListOf } from "./answer-fields.ts";
import { handOverFor, nextStep, secretName } from "./common.ts";
import { choiceOf, field } from "./form.ts";
import { undecided, variableOf } from "./found-rows.ts";
import { fillBody, jsonBody, variablesInBody } from "./json-body.ts";
import { valueName } from "./order-fields.ts";
import { givenKeys, ownershipOf } from "./ownership.ts";
import type { Row } from "./ports.ts";
import { defineStep, type StepContext, type StepResult } from "./step.ts";
import { filledUrl, hostOf, inventedKey, slotsIn, urlWithValues } from "./url.ts";
import { readVariable, variableName } from "./variables.ts";
import { withValues } from "./with-values.ts";

const SOURCES = { table: "A table", http: "A web address" };
const ACCESS = {
  sender: "Only the customer it belongs to",
  public: "Anyone who writes in",
};
const METHODS = { GET: "Its address alone (GET)", POST: "JSON or GraphQL (POST)" };
const KEEP = { one: "One row", list: "The whole list" };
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
      help: "It must answer in JSON, and asking it must change nothing.",
      placeholder: "https://shop.example/api/orders/{{ order_number }}",
      showIf: forHttp,
    }),
    secret: field(secretName, { widget: "secret", label: "Secret", showIf: forHttp }),
    method: field(choiceOf(METHODS).default("GET"), {
      widget: "choice",
      label: "Ask with",
      options: METHODS,
      showIf: forHttp,
    }),
    body: field(jsonBody.optional(), {
      widget: "body",
      label: "What to send",
      showIf: { key: "method", is: ["POST"] },
    }),
    answerFields: answerFields(forHttp),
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
      widget: "row-field",
      label: "Field with the customer's address",
      help: "Unless the answer is for anyone, it counts only when this field holds the address that the reply goes to.",
      showIf: forHttp,
    }),
    keep: field(choiceOf(KEEP).default("one"), { widget: "choice", label: "Keep", options: KEEP }),
    newestBy: field(z.string().min(1).optional(), {
      widget: "row-field",
      label: "Tell the newest by",
      help: "A date or a number. Without it, later steps can use only what several rows agree on.",
    }),
    as: field(variableName.default("row"), {
      widget: "text",
      label: "Call the result",
      help: "Later steps use it by this name.",
    }),
    next: nextStep,
    notFound: nextStep,
  })
  .superRefine(({ source, table, column, key, url, method, body }, check) => {
    const needed = source === "http" ? { url } : column || key ? { table, column, key } : { table };
    for (const [name, value] of Object.entries(needed)) if (!value) check.addIssue({ code: "custom", path: [name] });
    if (body && method !== "POST") check.addIssue({ code: "custom", path: ["method"], message: "A body needs POST" });
    // A look-up runs in every try, and again after any failure.
    if (isGraphQl(body?.query) && mutates(body.query))
      check.addIssue({
        code: "custom",
        path: ["body"],
        message: "A look-up only reads; send a mutation with a webhook",
      });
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
    const place = source === "http" ? hostOf(url) : table;
    if (source === "table" && key) return phrase("Looks up {key} in {place}.", { key: valueName(key), place });
    return phrase("Looks the sender up in {place}.", { place });
  },
  readsOutside: true,
  rungs: () => ["rule"],
  provides({ source, table, keep, answerFields, as }) {
    const fields = source === "table" && keep === "one" ? { table } : "any";
    const types = keep === "list" ? asListOf(answerFields) : answerFields;
    return [{ name: as, origin: "lookup", except: "not-found", fields, types }];
  },
  search: (settings) => ({
    keys: keysOf(settings),
    rows: (key, context) => lookUp(settings, keyedBy(key, settings, context)),
  }),
  uses: (settings) => keysOf(settings).map((path) => path.split(".")),
  needs: ({ source, table, column, secret, url = "" }) =>
    source === "table" ? { table: { name: table, column } } : { secret: secret ? { name: secret, url } : undefined },
  question: ({ next: _next, notFound: _notFound, answerFields: _answerFields, ...request }) => request,
  request: requestOf,
  run: (settings, context) => (settings.source === "http" ? { work: true } : settle(settings, context)),
  work: settle,
});

/** The variables that a look-up is keyed by. */
function keysOf({ source, key, url = "", body }: LookupSettings): string[] {
  if (source !== "http") return key ? [key] : [];
  return [...slotsIn(url), ...variablesInBody(body).map((path) => path.join("."))];
}

/** The rows that this correspondent may see. */
async function lookUp(settings: LookupSettings, context: StepContext): Promise<Row[]> {
  const port = context.ports.lookup;
  const { source, table, column, key = "", url = "", resultField, access, addressField } = settings;
  if (!port) throw new SortroomError("missing", source === "http" ? hostNotNamed(url) : NO_LOOKUPS);
  if (source === "http") {
    const request = requestOf(settings, context);
    // With a value missing there is nothing to look for.
    if ("missing" in request && request.missing.code === "missing-value") return [];
    if ("missing" in request) throw new SortroomError("invalid", request.missing);
    return port.http({ ...request, resultField, addressField: access === "public" ? null : addressField });
  }
  if (!column) return port.table(table);
  const value = readVariable(context, key)?.value;
  return value === undefined ? [] : port.table(table, { column, key: value });
}

function requestOf({ url: address = "", method, body = {}, secret }: LookupSettings, context: StepContext) {
  const url = filledUrl(address, context);
  if (typeof url !== "string") return url;
  const filled = fillBody(body, context);
  if ("missing" in filled) return filled;
  return { url, method, secret, body: method === "POST" ? JSON.stringify(filled.body) : undefined };
}

/** An agent's key stands in for the step's variables. */
function keyedBy(key: string | undefined, settings: LookupSettings, context: StepContext): StepContext {
  if (key === undefined) return context;
  const paths = givenKeys(keysOf(settings));
  return withValues(context, Object.fromEntries(paths.map((path) => [path, key])));
}

async function settle(settings: LookupSettings, context: StepContext): Promise<StepResult> {
  const invented = inventedKey(context, keysOf(settings));
  if (invented) return { handOver: invented };
  try {
    const rows = await lookUp(settings, context);
    if (rows.length === 0) return { outcome: "not-found" };
    const found = variableOf(rows, settings.keep, settings.newestBy);
    const ownership = ownershipOf(rows, keysOf(settings), context);
    if ("handOver" in found)
      return settings.keep === "one"
        ? { ...found, set: { [settings.as]: { ...undecided(rows), ...ownership } } }
        : found;
    const set = { [settings.as]: { ...found, ...ownership } };
    return { outcome: "next", set, detail: { rows: rows.length } };
  } catch (error) {
    return handOverFor(error);
  }
}

export function hostNotNamed(url: string): Problem {
  const host = hostOf(url);
  return {
    code: "host-not-named",
    message: `The look-up would ask ${host}, which this run may not contact.`,
    remedy: `Add --allow-host ${host} to the command, or try the flow in the app.`,
    values: { host },
  };
}

export const NO_LOOKUPS: Problem = {
  code: "no-lookups",
  message: "Look-ups need the app's tables and settings, which this run does not have.",
  remedy: "Try the flow in the app.",
};
