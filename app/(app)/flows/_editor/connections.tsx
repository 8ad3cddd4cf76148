import { drawnAt, expanded } from "#engine/flow/calls.ts";
import type { FlowProblem, StepExit } from "#engine/flow/check.ts";
import type { FlowStep } from "#engine/flow/flow.ts";
import { exitsOwingAnswer } from "#engine/flow/hand-over.ts";
import { outlinesOf } from "#engine/flow/outline.ts";
import { isSwitchedOff } from "#engine/flow/unanswered.ts";
import { close } from "#engine/steps/close.ts";
import { person } from "#engine/steps/person.ts";
import { same } from "#platform/base/json.ts";
import { usePhrase, useProblem } from "@/app/_i18n/index.ts";
import { Button, Field, Options, ProblemNote, Select } from "@/app/_ui/index.ts";
import { connect, insertSteps, newStep } from "../_graph/edits.ts";
import { backedByAgent, endingOf, exitsOf } from "../_graph/exits.ts";
import { useEditor } from "./editor-state.tsx";
import { useMessages } from "./messages.ts";
import { PanelSection } from "./panel.tsx";

type ExitsProps = { name: string; step: FlowStep; problems: FlowProblem[] };

/** The same connections as on the canvas, for those who would rather not drag. */
export function Connections({ name, step, problems }: ExitsProps) {
  const t = useMessages();
  const phrase = usePhrase();
  const say = useProblem();
  const { flow, edit } = useEditor();
  const exits = exitsOf(step);
  if (exits.length === 0) return null;
  const others = Object.keys(flow.steps).filter((other) => other !== name);
  const owing = exitsOwingAnswer(expanded(flow)).map((one) => drawnAt(flow, one.step, one.exit.path));
  const backed = backedByAgent(outlinesOf(expanded(flow)));
  const errorAt = (exit: StepExit) =>
    problems.filter(({ severity, path }) => severity === "error" && same(path, exit.path)).map(say)[0]?.message;
  const withoutStep = (exit: StepExit) =>
    exit.next !== undefined && owing.some((one) => same(one, { step: name, path: exit.path }))
      ? "toPerson"
      : endingOf(flow, name, exit, problems, backed);
  return (
    <div className="border-t pt-4">
      <PanelSection title={t("step.next")}>
        {exits.map((exit) => (
          <Field
            key={exit.outcome}
            label={exit.label ? phrase(exit.label) : t("step.onward")}
            error={errorAt(exit)}
            hint={isSwitchedOff(exit) && exit.next !== undefined ? t("step.switchedOff") : undefined}
            className="grid grid-cols-[2fr_3fr] items-center [&>label]:truncate [&>label]:font-normal [&>label]:text-muted [&>p]:col-span-2"
          >
            <Select
              value={exit.next ?? ""}
              onValue={(value) =>
                edit((draft) => connect(draft, { step: name, outcome: exit.outcome }, value || undefined))
              }
            >
              <option value="">{t(`step.${withoutStep(exit)}`)}</option>
              <Options of={[...new Set([...others, exit.next ?? []].flat())]} />
            </Select>
          </Field>
        ))}
      </PanelSection>
    </div>
  );
}

/** The paths that end unanswered at this step, each with the two ways to settle it. */
export function OpenPaths({ name, step, problems }: ExitsProps) {
  const phrase = usePhrase();
  const { edit } = useEditor();
  const endIn = (kind: typeof person | typeof close, { outcome }: StepExit) =>
    edit((flow) => insertSteps(flow, { step: name, outcome }, newStep(kind, phrase)).flow);
  return exitsOf(step).flatMap((exit) =>
    problems
      .filter(({ code, path }) => code === "ends-unanswered" && same(path, exit.path))
      .map((problem) => (
        <ProblemNote
          key={`${exit.outcome} ${problem.message}`}
          problem={problem}
          tone="warning"
          actions={[person, close].map((kind) => (
            <Button key={kind.kind} size="sm" onClick={() => endIn(kind, exit)}>
              {phrase(kind.title)}
            </Button>
          ))}
        />
      )),
  );
}
