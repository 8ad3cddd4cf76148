import type { Mail } from "#engine/mail/mail.ts";
import type { DraftKind, Origin, Rung, StepContext, Variables } from "#engine/steps/step.ts";
import { readVariable } from "#engine/steps/variables.ts";
import type { Problem } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";
import type { Usage } from "#platform/models/receipt.ts";
import type { CompiledFlow } from "./compile.ts";
import type { DryRun } from "./dry-run.ts";
import type { Flow } from "./flow.ts";
import { type Halt, outcomeOf, type RunState, summarise } from "./run-state.ts";

export interface TrialDraft {
  kind: DraftKind;
  to: string;
  subject: string;
  text: string;
  /** It goes, or went, with no approval. */
  automatic: boolean;
  /** Why it waits for approval although its step is automatic. */
  hold: Problem | null;
  /** Null in a try, where nothing is stored. */
  status: string | null;
}

export interface TrialStep {
  step: string;
  kind: string;
  /** Null where the run stopped. */
  outcome: string | null;
  /** The step that its outcome leads to. */
  next: string | null;
  rung: Rung;
  /** The variables that it read, by path. Null for one that had no value. */
  input: Record<string, string | null>;
  /** The variables that it set, by path. */
  output: { path: string; value: string; origin: Origin }[];
  category: string | null;
  detail: Record<string, unknown>;
  usage: Usage | null;
  draft: TrialDraft | null;
}

/** A try and a past run, in one shape. */
export interface Trial extends ReturnType<typeof summarise> {
  definition: Flow;
  mail: Pick<Mail, "from" | "replyTo" | "subject" | "automated"> & { text: string };
  steps: TrialStep[];
  outcome: DryRun["outcome"] | "waiting";
  halt: Halt;
}

export function trialOf(
  flow: CompiledFlow,
  { state, halt }: { state: RunState; halt: Halt },
  { mail, mailbox }: Pick<StepContext, "mail" | "mailbox">,
  drafts: (TrialDraft & { step: string | null })[],
): Trial {
  const variables: Variables = {};
  const unplaced = [...drafts];
  const steps = state.trace.map((entry): TrialStep => {
    const { kind, settings, exits } = flow.steps.get(entry.step) ?? {};
    const paths = (settings && kind?.uses?.(settings))?.map((path) => path.join(".")) ?? [];
    const read = (path: string) => readVariable({ mail, mailbox, variables }, path)?.value;
    const input = Object.fromEntries(paths.map((path) => [path, read(path)?.slice(0, 500) ?? null]));
    Object.assign(variables, entry.set);
    const at = unplaced.findIndex(({ step }) => step === entry.step);
    return {
      step: entry.step,
      kind: entry.kind,
      outcome: entry.outcome ?? null,
      next: exits?.find(({ outcome }) => outcome === entry.outcome)?.next ?? null,
      rung: entry.rung,
      input,
      output: flatten(entry.set ?? {}),
      category: entry.category ?? null,
      detail: entry.detail ?? {},
      usage: entry.usage ?? null,
      draft: (at >= 0 && unplaced.splice(at, 1)[0]) || null,
    };
  });
  const { from, replyTo, subject, automated, newText } = mail;
  return {
    definition: flow.definition,
    mail: { from, replyTo, subject, automated, text: clip(newText, 10_000) },
    steps,
    halt,
    outcome: outcomeOf(halt, drafts),
    ...summarise(state, halt),
  };
}

function flatten(variables: Variables): TrialStep["output"] {
  const shown = (value: unknown) => clip(typeof value === "object" ? JSON.stringify(value) : String(value), 500);
  return Object.entries(variables).flatMap(([name, { value, origin }]) =>
    typeof value === "object"
      ? Object.entries(value).map(([field, inner]) => ({ path: `${name}.${field}`, value: shown(inner), origin }))
      : { path: name, value: shown(value), origin },
  );
}
