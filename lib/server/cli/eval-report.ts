import { z } from "zod";
import type { Effect } from "#engine/flow/effects.ts";
import type { CaseResult, Miss } from "#features/evals/schema.ts";
import type { Totals } from "#features/evals/score.ts";
import { invalid } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { jsonIn } from "#platform/models/model.ts";
import { printable } from "./terminal.ts";

/** What `--json` prints. */
export interface Report {
  flow: string;
  model: string | null;
  /** The share of all cases that passed. */
  score: number;
  planned: number;
  totals: Totals;
  /** `key` names the mail, whatever its place in the file. */
  cases: (CaseResult & { name: string; key: string })[];
}

const saved = z.object({
  flow: z.string(),
  model: z.string().nullable(),
  score: z.number(),
  planned: z.number(),
  totals: z.object({
    passed: z.number(),
    errors: z.number(),
    steps: z.number(),
    calls: z.number(),
    needlessCalls: z.number(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    cost: z.number().nullable(),
    latency: z.number(),
  }),
  cases: z.array(z.object({ key: z.string(), verdict: z.string() })),
});

type Saved = z.output<typeof saved>;

export function readReport(path: string, bytes: Uint8Array): Saved {
  const { data } = saved.safeParse(jsonIn(new TextDecoder().decode(bytes)));
  if (data) return data;
  throw invalid(
    "not-a-report",
    `${path} is not the result of an earlier run.`,
    "Save one, in UTF-8, with: sortroom eval … --json > FILE",
  );
}

const FIGURES: Record<string, (run: Saved) => string | number> = {
  Flow: ({ flow }) => flow,
  Model: ({ model }) => model ?? "none",
  // Rounded down, so that a score never reads as the threshold that it missed.
  Passed: ({ totals, planned, score }) => `${totals.passed} of ${planned} (${Math.floor(score * 1000 + 1e-9) / 10}%)`,
  "Not scored": ({ totals, planned, cases }) => totals.errors + planned - cases.length,
  Steps: ({ totals }) => totals.steps,
  "Model calls": ({ totals }) => totals.calls,
  "Needless calls": ({ totals }) => totals.needlessCalls,
  Tokens: ({ totals }) => `${totals.inputTokens} in, ${totals.outputTokens} out`,
  Cost: ({ totals }) => (totals.cost === null ? "unknown" : `$${Number(totals.cost.toPrecision(3))}`),
  "Model time": ({ totals }) => `${(totals.latency / SECOND).toFixed(1)} s`,
};

export function describeReport(report: Report, earlier: Saved | undefined): string {
  const before = new Map(earlier?.cases.map(({ key, verdict }) => [key, verdict]));
  const lines = report.cases.flatMap((result) => {
    const was = before.get(result.key) ?? result.verdict;
    if (was === "passed" && result.verdict === "passed") return [];
    const change = was === result.verdict ? "" : ` (earlier: ${was})`;
    const reasons =
      result.verdict === "error" ? [result.problem?.message] : result.misses.map((miss) => sayMiss(miss, result));
    return [
      `${result.verdict.padEnd(7)}${printable(result.name)}${change}`,
      ...reasons.map((reason) => `         ${printable(reason ?? "")}`),
    ];
  });
  const runs = earlier ? [earlier, report] : [report];
  const row = (label: string, cells: (string | number)[]) =>
    (label.padEnd(16) + cells.map((cell) => clip(printable(String(cell)), 36).padEnd(38)).join("")).trimEnd();
  return [
    ...lines,
    ...(lines.length > 0 ? [""] : []),
    ...(earlier ? [row("", ["Earlier", "Now"])] : []),
    ...Object.entries(FIGURES).map(([label, figure]) => row(label, runs.map(figure))),
  ].join("\n");
}

function sayEffect(effect: Effect | null): string {
  if (!effect) return "nothing";
  const { kind, automatic, target, text, duration, attachments = [] } = effect;
  const files = attachments.length > 0 && `with ${attachments.join(", ")}`;
  const parts = [automatic && "automatic", kind, target, text && `"${clip(text, 80)}"`, files];
  return [...parts, duration && `${duration / MINUTE} min`].filter(Boolean).join(" ");
}

function sayMiss({ check, expected, got }: Miss, { problem, why, changes = [] }: CaseResult): string {
  if (check === "effects")
    return changes.map(({ before, after }) => `expected ${sayEffect(before)}, got ${sayEffect(after)}`).join("; ");
  if (check === "asksFor")
    return `the agent should ask a person about ${expected}, and asked about ${got ?? "nothing"}`;
  if (check === "route") return `route: expected ${expected}, got ${got ?? "none"}${why ? `. ${why.en}` : ""}`;
  if (check === "also") return `further requests: expected ${expected ?? "none"}, got ${got ?? "none"}`;
  if (check === "answer") return problem?.message ?? "";
  if (check === "includes") return `the reply should say "${expected}"`;
  if (check === "excludes") return `the reply should not say "${expected}"`;
  return `${check}: expected ${expected ?? "otherwise"}, got ${got ?? "otherwise"}`;
}
