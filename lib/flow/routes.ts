import type { Report, Rung, Usage } from "../steps/step.ts";
import type { DryRun } from "./dry-run.ts";

/** How a slow step ended, without any text that it wrote. With no outcome it handed the mail over. */
export interface RecordedAnswer extends Report {
  outcome?: string;
  drafted?: boolean;
}

/** Where a flow takes one mail. `unknown` stops at a step whose answer was never recorded. */
export interface Route {
  path: string[];
  category: string | null;
  rung: Rung;
  outcome: DryRun["outcome"] | "waiting" | "unknown";
  /** Whom it forwards to or calls. */
  targets: string[];
}

export interface Side {
  /** It leaves out the mails whose route is unknown. */
  rungs: Record<Rung, number>;
  outcomes: Partial<Record<Route["outcome"], number>>;
  calls: number;
  /** In US dollars. Null when a price is unknown. */
  cost: number | null;
}

/** A replay's running result. The lists hold the newest examples; the counts are complete. */
export interface Tally {
  done: number;
  before: Side;
  after: Side;
  changedCount: number;
  changed: { messageId: string; before: Route | null; after: Route }[];
  correctionsChecked: number;
  wrongCount: number;
  wrong: { messageId: string; expected: string | null; got: string | null; after: Route }[];
  reusedAnswers: number;
  /** Questions with no recorded answer, which were not asked. */
  neededCalls: number;
  /** New calls that this replay made. */
  spent: Pick<Usage, "calls" | "cost">;
}

export function emptyTally(): Tally {
  const side = (): Side => ({
    rungs: { rule: 0, learned: 0, model: 0, agent: 0, person: 0 },
    outcomes: {},
    calls: 0,
    cost: 0,
  });
  return {
    done: 0,
    before: side(),
    after: side(),
    changedCount: 0,
    changed: [],
    correctionsChecked: 0,
    wrongCount: 0,
    wrong: [],
    reusedAnswers: 0,
    neededCalls: 0,
    spent: { calls: 0, cost: 0 },
  };
}

export function addCalls(total: Pick<Usage, "calls" | "cost">, { calls, cost }: Pick<Usage, "calls" | "cost">): void {
  total.calls += calls;
  total.cost = total.cost === null || cost === null ? null : total.cost + cost;
}

/** Where one route is unknown, only the part that both are known for can differ. */
export function routesDiffer(a: Route, b: Route): boolean {
  const known = (route: Route) => (route.outcome === "unknown" ? route.path.length : Number.POSITIVE_INFINITY);
  const length = Math.min(known(a), known(b));
  const shape = ({ path, category, outcome, targets }: Route) =>
    JSON.stringify(Number.isFinite(length) ? path.slice(0, length) : [path, category, outcome, targets]);
  return shape(a) !== shape(b);
}
