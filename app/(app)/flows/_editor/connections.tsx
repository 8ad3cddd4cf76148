import { Fragment } from "react";
import { useLocale, useMessages, usePhrase } from "@/app/_i18n/index.ts";
import { Button, Field, ProblemNote, Select } from "@/app/_ui/index.ts";
import type { FlowProblem, StepExit } from "@/lib/flow/check.ts";
import type { FlowStep } from "@/lib/flow/flow.ts";
import { exitsOwingAnswer } from "@/lib/flow/hand-over.ts";
import { same } from "@/lib/flow/merge.ts";
import { close } from "@/lib/steps/close.ts";
import { person } from "@/lib/steps/person.ts";
import { connect, insertSteps, newStep } from "../_graph/edits.ts";
import { type ExitRef, endingOf, exitsOf } from "../_graph/exits.ts";
import { useEditor } from "./editor-state.tsx";
import { messages } from "./messages.ts";
import { PanelSection } from "./panel.tsx";

/** The same connections as on the canvas, for those who would rather not drag. Each has its `problems` below it. */
export function Connections({ name, step, problems }: { name: string; step: FlowStep; problems: FlowProblem[] }) {
  const t = useMessages(messages);
  const phrase = usePhrase();
  const { flow, edit } = useEditor();
  const exits = exitsOf(step);
  if (exits.length === 0) return null;
  const others = Object.keys(flow.steps).filter((other) => other !== name);
  const owing = exitsOwingAnswer(flow).flatMap((one) => (one.step === name ? one.exit.outcome : []));
  const withoutStep = (exit: StepExit) =>
    exit.next !== undefined && owing.includes(exit.outcome) ? "toPerson" : endingOf(name, exit, problems);
  return (
    <div className="border-t pt-4">
      <PanelSection title={t("step.next")}>
        {exits.map((exit) => {
          const at = { step: name, outcome: exit.outcome };
          const own = problems.filter(({ path }) => same(path, exit.path));
          return (
            <Fragment key={exit.outcome}>
              <Field
                label={exit.label ? phrase(exit.label) : t("step.onward")}
                className="grid grid-cols-[2fr_3fr] items-center [&>label]:truncate [&>label]:font-normal [&>label]:text-muted"
              >
                <Select
                  value={exit.next ?? ""}
                  onChange={({ target }) => edit((draft) => connect(draft, at, target.value || undefined))}
                >
                  <option value="">{t(`step.${withoutStep(exit)}`)}</option>
                  {[...new Set([...others, exit.next ?? []].flat())].map((other) => (
                    <option key={other} value={other}>
                      {other}
                    </option>
                  ))}
                </Select>
              </Field>
              {own.map((problem) => (
                <ProblemNote
                  key={problem.message}
                  problem={problem}
                  tone={problem.severity === "error" ? "danger" : "warning"}
                  actions={problem === own.at(-1) && exit.next === undefined && <Endings at={at} />}
                />
              ))}
            </Fragment>
          );
        })}
      </PanelSection>
    </div>
  );
}

function Endings({ at }: { at: ExitRef }) {
  const locale = useLocale();
  const { edit } = useEditor();
  return [person, close].map((kind) => (
    <Button key={kind.kind} size="sm" onClick={() => edit((flow) => insertSteps(flow, at, newStep(kind, locale)).flow)}>
      {kind.title[locale]}
    </Button>
  ));
}
