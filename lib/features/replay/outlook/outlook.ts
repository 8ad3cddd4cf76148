import type { CompiledFlow } from "#engine/flow/compile.ts";
import { type DryInput, type DryRun, dryRun } from "#engine/flow/dry-run.ts";
import { type Effect, effectOf, isReply, keyOf, type Moment } from "#engine/flow/effects.ts";
import { perObject } from "#platform/base/caches.ts";
import { shortHash } from "#platform/base/hash.ts";
import { valueAt } from "#platform/base/json.ts";
import { unaskedAt } from "../replay-mail.ts";
import { type Prospect, prospect } from "./changes.ts";
import { outlineFrom } from "./outline.ts";

/** A dry run up to its first wait, and all that would happen to the mail, behind its waits too. */
export interface Outlook {
  run: DryRun;
  prospects: Prospect[];
}

export async function outlookOf(flow: CompiledFlow, runInput: DryInput): Promise<Outlook> {
  const first = await dryRun(flow, runInput);
  const prospects = doneIn(flow, first, 0, "now");
  const waited = new Set<string>();
  let [run, when]: [DryRun, Moment] = [first, "now"];
  while (run.halt.type === "wait" && unaskedAt(run) === undefined) {
    const { state, halt } = run;
    const name = state.trace.at(-1)?.step ?? "";
    const step = flow.steps.get(name);
    const repeats = waited.has(name);
    waited.add(name);
    const wait = step && effectOf(step);
    if (wait) prospects.push(prospect(when, wait));
    // Their answer is not written yet, and a loop may run any number of times.
    const unseen = step?.exits.find(({ outcome }) => outcome === (repeats ? halt.onTime : halt.onAnswer));
    for (const effect of unseen ? outlineFrom(flow, unseen) : [])
      prospects.push(prospect(repeats ? "time" : "answer", effect));
    if (repeats) break;
    when = "time";
    run = await dryRun(flow, { ...runInput, now: halt.until }, run);
    prospects.push(...doneIn(flow, run, state.trace.length, when));
  }
  const answered = prospects.some((one) => one.when !== "answer" && isReply(one.effect));
  if (run.halt.type === "done" && !answered) prospects.push(prospect(when, { kind: "end" }));
  return { run: first, prospects };
}

function doneIn(flow: CompiledFlow, run: DryRun, from: number, when: Moment): Prospect[] {
  const { state, halt, proposals } = run;
  const unasked = unaskedAt(run);
  const done = state.trace.slice(from, unasked).flatMap(({ step: name, outcome, detail }, offset) => {
    const step = flow.steps.get(name);
    const effect = step && outcome !== undefined && effectOf(step);
    if (!effect || detail?.doneAlready) return [];
    const proposal = partOfJointReply(run, from + offset) ?? proposals.find((one) => one.step === name);
    // Automated mail passes a reply step and gets nothing.
    if (!proposal) return isReply(effect) ? [] : prospect(when, effect);
    if (effect.automatic === undefined) return prospect(when, effect);
    const translation = detail?.language && valueAt(step.settings, ["translations", String(detail.language)]);
    const sent = { ...effect, automatic: proposal.automatic };
    // Other languages' texts are nothing to this mail.
    if (sent.kind === "reply") Object.assign(sent, { text: translation ?? sent.text, rest: undefined });
    return prospect(when, sent, keyOf({ ...sent, text: proposal.text }));
  });
  if (unasked !== undefined) return [...done, ...notAsked(flow, state.trace[unasked]?.step ?? "", when)];
  const needsPerson = halt.type === "person" || halt.type === "ask" || proposals.some(({ partial }) => partial);
  return needsPerson ? [...done, prospect(when, { kind: "person" })] : done;
}

/** Each branch's text is compared by itself, so that a change shows under its own template. */
function partOfJointReply({ state }: DryRun, position: number) {
  const ending = state.tasks?.find((task) => task.ending?.at === position + 1)?.ending;
  return ending?.status === "answered" && ending.text ? { ...ending.text, automatic: false } : undefined;
}

const hashOf = perObject((outline: Effect[]) => shortHash(outline.map(keyOf).join()));

/** Without the model's answer, two flows are known to agree only if all that can follow is the same. */
function notAsked(flow: CompiledFlow, name: string, when: Moment): Prospect[] {
  const step = flow.steps.get(name);
  const effect = step && effectOf(step);
  const rest = hashOf(outlineFrom(flow, { next: name }));
  return [...(effect ? [prospect(when, effect)] : []), prospect(when, { kind: "unknown", rest })];
}
