import type { Route as Decided } from "#engine/decision/decide.ts";
import type { DryRun } from "#engine/flow/dry-run.ts";
import type { Change } from "#engine/flow/effects.ts";
import type { Proposal, Report, Rung } from "#engine/steps/step.ts";
import type { Phrase } from "#platform/base/phrase.ts";
import type { Usage } from "#platform/models/receipt.ts";

/** How a slow step ended. With no outcome it handed the mail over. */
export interface RecordedAnswer extends Report, Pick<Proposal, "coverage"> {
  outcome?: string;
  drafted?: boolean;
  /** The reply that it wrote, which only an audition keeps. */
  text?: string;
  /** It handed over for want of a value, which the agent may make up for. */
  lacksData?: boolean;
  /** The people's steps that follow an agent's reply. Each is known by its name, or after a renaming by its settings. */
  followUps?: { name: string; settings: string }[];
}

/** Where a flow takes one mail. `unknown` stops at a step whose answer was never recorded. */
export interface Route {
  path: string[];
  category: string | null;
  rung: Rung;
  /** Missing where no decision was reached, and in format 1. */
  route?: Decided;
  outcome: DryRun["outcome"] | "waiting" | "unknown";
  /** Whom it forwards to or calls. */
  targets: string[];
}

export interface Side {
  /** It leaves out the mails whose route is unknown. */
  rungs: Record<Rung, number>;
  routes?: Partial<Record<Decided, number>>;
  outcomes: Partial<Record<Route["outcome"], number>>;
  calls: number;
  /** In US dollars. Null when a price is unknown. */
  cost: number | null;
}

/** What would happen differently, in the same way, to `count` mails. */
interface Difference {
  id: string;
  count: number;
  /** The first of `allChanges`. */
  changes: Change[];
  allChanges: number;
  /** Where they take another route, and the reason for the new one. */
  rerouted?: { before: Decided; after: Decided; why: Phrase };
}

export const REPLAY_INPUTS = ["tables", "settings", "promotions", "corrections"] as const;
export type ReplayInputs = Record<(typeof REPLAY_INPUTS)[number], string>;

/** A replay's running result. The lists hold the newest examples; the counts are complete. */
export interface Tally {
  /** As they were when it began. Missing in format 1, as are `differences` and `unsureCount`. */
  inputs?: ReplayInputs;
  done: number;
  before: Side;
  after: Side;
  changedCount: number;
  changed: { messageId: string; before: Route | null; after: Route; difference?: string }[];
  differences: Difference[];
  /** Mails that may change, depending on an answer that is not on record. */
  unsureCount: number;
  correctionsChecked: number;
  wrongCount: number;
  wrong: {
    messageId: string;
    expected: string | null;
    got: string | null;
    /** The further requests, where the person named them. */
    also?: { expected: (string | null)[]; got: (string | null)[] };
    after: Route;
  }[];
  reusedAnswers: number;
  /** Questions with no recorded answer, which were not asked. */
  neededCalls: number;
  /** New calls that this replay made. */
  spent: Pick<Usage, "calls" | "cost">;
}

export function emptyTally(): Tally {
  const side = (): Side => ({
    rungs: { rule: 0, learned: 0, model: 0, agent: 0, person: 0 },
    routes: {},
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
    differences: [],
    unsureCount: 0,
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
