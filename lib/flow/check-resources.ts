import { wordsOf } from "../base/text.ts";
import type { CheckedStep } from "./check.ts";
import { type FlowProblem, flowProblem } from "./problems.ts";

/** What the installation has for a flow to use. */
export interface Resources {
  model: boolean;
  /** A column's `key` is its name in variables, its `title` the one in the file. */
  tables: { name: string; columns: { key: string; title: string }[]; public: boolean }[];
  secrets: { name: string; host: string }[];
  files: { id: string; name: string; size: number }[];
}

/** The form in which tables and columns are named, so that "Číslo objednávky" is `cislo_objednavky`. */
export function keyOf(title: string): string {
  return wordsOf(title).join("_");
}

export function tableNamed(name: string, resources: Resources | undefined) {
  return resources?.tables.find((table) => keyOf(table.name) === keyOf(name));
}

export function resourceProblems(step: string, { kind, settings }: CheckedStep, resources: Resources): FlowProblem[] {
  const { model, table, secret, files = [] } = kind.needs?.(settings) ?? {};
  const problems: FlowProblem[] = [];
  if (model && !resources.model) problems.push(flowProblem("model-missing", step));
  if (table) {
    const stored = tableNamed(table.name, resources);
    const { name, column } = table;
    if (!stored) problems.push(flowProblem("table-missing", step, { table: name }));
    else if (column && !stored.columns.some(({ key }) => key === keyOf(column)))
      problems.push(flowProblem("unknown-column", step, { table: name, column }));
    else if (!column && stored.public) problems.push(flowProblem("public-table-needs-key", step, { table: name }));
  }
  if (secret) {
    const host = URL.parse(secret.url)?.host ?? "";
    if (!resources.secrets.some((stored) => stored.name === secret.name && stored.host === host))
      problems.push(flowProblem("secret-missing", step, { secret: secret.name, host }));
  }
  if (files.some((id) => !resources.files.some((file) => file.id === id)))
    problems.push(flowProblem("file-missing", step));
  return problems;
}
