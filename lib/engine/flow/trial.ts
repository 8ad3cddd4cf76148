import type { Decision } from "#engine/decision/decide.ts";
import { explain } from "#engine/decision/explain.ts";
import type { Reading } from "#engine/decision/reading.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { DraftKind, Origin, Rung, StepContext, Variables } from "#engine/steps/step.ts";
import { readVariable } from "#engine/steps/variables.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Phrase } from "#platform/base/phrase.ts";
import { clip } from "#platform/base/text.ts";
import type { Usage } from "#platform/models/receipt.ts";
import type { CompiledFlow } from "./compile.ts";
import { decisionOf } from "./decision.ts";
import type { DryRun } from "./dry-run.ts";
import type { Flow } from "./flow.ts";
import { itemised } from "./open-requests.ts";
import { type Halt, outcomeOf, problemOf, type RunState, rewind, summarise } from "./run-state.ts";
import { requestsOf, takeOverOf } from "./tasks.ts";

export interface TrialDraft {
  step: string | null;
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
  reading: Reading | null;
  /** Names the branch that it is in, where the run has several. */
  task: string | null;
  detail: Record<string, unknown>;
  usage: Usage | null;
  /** A joint reply stands at the last step that wrote for it. */
  draft: TrialDraft | null;
  /** What it wrote for a joint reply. */
  part: string | null;
  /** Where the run turns to one of several requests, by its place in the decision, or to the agent. */
  begins: number | "take-over" | null;
}

/** A try and a past run, in one shape. */
export interface Trial extends ReturnType<typeof summarise> {
  definition: Flow;
  mail: Pick<Mail, "from" | "replyTo" | "subject" | "automated"> & { text: string };
  steps: TrialStep[];
  /** Null where the run stopped before it was made. */
  decision: (Decision & { explanation: Phrase; itemised: boolean }) | null;
  outcome: DryRun["outcome"] | "waiting";
  halt: Halt;
}

export function trialOf(
  flow: CompiledFlow,
  { state, halt }: { state: RunState; halt: Halt },
  { mail, mailbox }: Pick<StepContext, "mail" | "mailbox">,
  drafts: TrialDraft[],
): Trial {
  const unplaced = [...drafts];
  // Format 1 kept no value in its state.
  const decision = decisionOf({ ...state, value: state.value ?? halt.type }, problemOf({ halt }));
  const requests = requestsOf(state);
  const steps = state.trace.map((entry, position): TrialStep => {
    const { variables } = rewind(state, position);
    const { kind, settings, exits } = flow.steps.get(entry.step) ?? {};
    const paths = (settings && kind?.uses?.(settings))?.map((path) => path.join(".")) ?? [];
    const read = (path: string) => readVariable({ mail, mailbox, variables }, path)?.value;
    const input = Object.fromEntries(paths.map((path) => [path, read(path)?.slice(0, 500) ?? null]));
    const ending = state.tasks?.find((task) => task.ending?.at === position + 1)?.ending;
    const part = ending?.status === "answered" ? ending.text : undefined;
    const writesAgain =
      part && state.trace.slice(position + 1, state.repliedAt).some(({ step }) => step === entry.step);
    const at = writesAgain ? -1 : unplaced.findIndex(({ step }) => step === entry.step);
    const turns = entry.task !== undefined && entry.task !== state.trace[position - 1]?.task;
    const place = requests.length > 1 ? requests.findIndex(({ id }) => id === entry.task) : -1;
    const takesOver = entry.task === takeOverOf(state)?.id;
    return {
      step: entry.step,
      kind: entry.kind,
      outcome: entry.outcome ?? null,
      next: exits?.find(({ outcome }) => outcome === entry.outcome)?.next ?? null,
      rung: entry.rung,
      input,
      output: flatten(entry.set ?? {}),
      category: entry.category ?? null,
      reading: entry.reading ?? null,
      task: entry.task ?? null,
      detail: entry.detail ?? {},
      usage: entry.usage ?? null,
      draft: (at >= 0 && unplaced.splice(at, 1)[0]) || null,
      part: part?.text ?? null,
      begins: turns ? (takesOver ? "take-over" : place < 0 ? null : place) : null,
    };
  });
  const partial = decision?.route === "person" && steps.some(({ part }) => part !== null);
  const { from, replyTo, subject, automated, newText } = mail;
  return {
    definition: flow.definition,
    mail: { from, replyTo, subject, automated, text: clip(newText, 10_000) },
    steps,
    decision: decision
      ? { ...decision, explanation: explain(decision), itemised: itemised(state) !== undefined }
      : null,
    halt,
    outcome: partial ? "person" : outcomeOf(halt, drafts),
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
