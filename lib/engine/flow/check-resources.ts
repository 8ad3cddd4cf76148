import { formOf, settingsIn, type Widget } from "#engine/steps/form.ts";
import { wordsOf } from "#platform/base/text.ts";
import { nameOfMissing } from "./attachments.ts";
import type { CheckedStep } from "./check.ts";
import { type FlowProblem, type FlowProblemCode, flowProblem } from "./problems.ts";

/** What the installation has for a flow to use. */
export interface Resources {
  model: boolean;
  /** A column's `key` is its name in variables, its `title` the one in the file. */
  tables: { name: string; columns: { key: string; title: string }[]; public: boolean }[];
  /** Whether each of its mailboxes has a shop or a table of orders. */
  orders?: boolean;
  secrets: { name: string; host: string }[];
  /** The flow that is checked, and whether a mailbox uses it. */
  own?: { id: string; takesMail: boolean };
  /** Those that it may call, each with its newest version. */
  flows?: { id: string; name: string; version: number }[];
  files: { id: string; name: string; size: number }[];
  /** Those who can decide on the mail of any of its mailboxes. */
  people?: { name: string; email: string }[];
}

/** The form in which tables and columns are named, so that "Číslo objednávky" is `cislo_objednavky`. */
export function keyOf(title: string): string {
  return wordsOf(title).join("_");
}

export function tableNamed(name: string, resources: Resources | undefined) {
  return resources?.tables.find((table) => keyOf(table.name) === keyOf(name));
}

export function resourceProblems(step: string, { kind, settings }: CheckedStep, resources: Resources): FlowProblem[] {
  const { model, orders, table, secret, files = [], fileSecrets = [], people = [] } = kind.needs?.(settings) ?? {};
  const problems: FlowProblem[] = [];
  const report = (widget: Widget, code: FlowProblemCode, values: Record<string, string>) => {
    const path = settingsIn(formOf(kind), settings).find((one) => one.widget === widget)?.path;
    problems.push({ ...flowProblem(code, step, values), path });
  };
  if (model && !resources.model) problems.push(flowProblem("model-missing", step));
  if (orders && !resources.orders) problems.push(flowProblem("orders-missing", step));
  if (table) {
    const stored = tableNamed(table.name, resources);
    const { name, column } = table;
    if (!stored) report("table", "table-missing", { table: name });
    else if (column && !stored.columns.some(({ key }) => key === keyOf(column)))
      report("column", "unknown-column", { table: name, column });
    else if (!column && stored.public) report("column", "public-table-needs-key", { table: name });
  }
  if (secret) {
    const host = URL.parse(secret.url)?.host ?? "";
    if (!resources.secrets.some((stored) => stored.name === secret.name && stored.host === host))
      report("secret", "secret-missing", { secret: secret.name, host });
  }
  for (const name of fileSecrets)
    if (!resources.secrets.some((stored) => stored.name === name))
      report("secret", "file-secret-missing", { secret: name });
  for (const id of files)
    if (!resources.files.some((file) => file.id === id)) report("files", "file-missing", { name: nameOfMissing(id) });
  for (const person of people)
    if (resources.people?.every(({ email }) => email !== person)) report("people", "person-missing", { person });
  return problems;
}
