import { Copy, CopyPlus, Ellipsis, Trash2, Workflow } from "lucide-react";
import { useRef, useState } from "react";
import { expansionOf } from "#engine/flow/calls.ts";
import type { FlowProblem } from "#engine/flow/check.ts";
import { variablesAt } from "#engine/flow/check-variables.ts";
import type { FlowStep } from "#engine/flow/flow.ts";
import { renameStep } from "#engine/flow/links.ts";
import { outlinesOf } from "#engine/flow/outline.ts";
import { withStep } from "#engine/flow/rename-values.ts";
import { fieldAt, formOf } from "#engine/steps/form.ts";
import { stepKind } from "#engine/steps/kinds.ts";
import { same } from "#platform/base/json.ts";
import { useHotkeys } from "@/app/_client/index.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { IconButton, Menu, MenuItem, ProblemNote, toast } from "@/app/_ui/index.ts";
import { CallForm } from "../_calls/call-form.tsx";
import { Callers } from "../_calls/callers.tsx";
import { useMessages as useCallMessages } from "../_calls/messages.ts";
import { SplitOffDialog } from "../_calls/split-off.tsx";
import { KindIcon } from "../_canvas/kind-icon.tsx";
import { StepFormContext } from "../_form/context.ts";
import { Fields } from "../_form/fields.tsx";
import { NameInput } from "../_form/name-input.tsx";
import { copySteps } from "../_graph/edits.ts";
import { exitsOf, onwardExit } from "../_graph/exits.ts";
import { Connections, OpenPaths } from "./connections.tsx";
import { useEditor } from "./editor-state.tsx";
import { useMessages } from "./messages.ts";
import { Panel } from "./panel.tsx";

export function StepPanel({ name, step, onClose }: { name: string; step: FlowStep; onClose(): void }) {
  const t = useMessages();
  const phrase = usePhrase();
  const { flow, check, resources, editable, edit, select } = useEditor();
  const nameInput = useRef<HTMLInputElement>(null);
  useHotkeys({ f2: () => nameInput.current?.select() });

  const kind = stepKind(step.kind);
  const fields = kind ? formOf(kind) : [];
  const problems = check.problems.filter((problem) => problem.step === name);
  const widgetOf = ({ path = [] }: FlowProblem) => fieldAt(fields, path)?.widget;
  const atExit = problems.filter((problem) => exitsOf(step).some(({ path }) => same(path, problem.path)));
  const atField = problems.filter(
    (problem) => problem.code !== "unknown-setting" && (widgetOf(problem) ?? "step") !== "step",
  );
  const { flow: whole, starts } = expansionOf(flow);
  const variables = variablesAt(starts.get(name) ?? name, whole.start, outlinesOf(whole), resources);

  function rename(to: string) {
    edit((draft) => renameStep(draft, name, to));
    select([to]);
  }

  const heading = (
    <>
      <KindIcon kind={step.kind} />
      <NameInput
        ref={nameInput}
        aria-label={t("step.name")}
        name={name}
        taken={Object.keys(flow.steps)}
        readOnly={!editable}
        className="border-transparent px-1.5 font-semibold hover:border-line-strong focus:border-accent"
        onRename={rename}
      />
      {editable && <StepMenu name={name} step={step} />}
    </>
  );
  return (
    <Panel title={name} heading={heading} onClose={onClose}>
      {kind?.description && <p className="text-muted text-sm">{phrase(kind.description)}</p>}
      <fieldset data-step-form disabled={!editable} className="flex min-w-0 flex-col gap-5">
        <OpenPaths name={name} step={step} problems={atExit} />
        <StepFormContext value={{ step: name, settings: step, problems: atField, variables, resources }}>
          {fields.some(({ widget }) => widget === "flow") ? (
            <CallForm name={name} step={step} />
          ) : (
            <Fields
              fields={fields}
              path={[]}
              value={step}
              onChange={(changed, typed) =>
                edit((draft) => withStep(draft, name, changed), typed && [name, ...typed].join("/"))
              }
            />
          )}
        </StepFormContext>
        {kind?.border === "in" && <Callers />}
        {problems
          .filter((problem) => !atField.includes(problem) && !atExit.includes(problem))
          .map((problem) => (
            <ProblemNote
              key={problem.message}
              problem={problem}
              tone={problem.severity === "error" ? "danger" : "warning"}
            />
          ))}
        <Connections name={name} step={step} problems={atExit} />
      </fieldset>
    </Panel>
  );
}

function StepMenu({ name, step }: { name: string; step: FlowStep }) {
  const t = useMessages();
  const { flow, insert, remove, setCopied } = useEditor();
  const onward = onwardExit(step);
  const calls = useCallMessages();
  const [splitting, setSplitting] = useState(false);

  function copy() {
    setCopied(copySteps(flow, [name]));
    toast(t("step.copied"));
  }

  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("step.actions")} />}>
        <MenuItem
          icon={CopyPlus}
          onSelect={() => insert(onward && { step: name, outcome: onward.outcome }, copySteps(flow, [name]))}
        >
          {t("step.duplicate")}
        </MenuItem>
        <MenuItem icon={Copy} onSelect={copy}>
          {t("copy")}
        </MenuItem>
        <MenuItem icon={Workflow} onSelect={() => setSplitting(true)}>
          {calls("split")}
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => remove([name])}>
          {t("delete")}
        </MenuItem>
      </Menu>
      {splitting && <SplitOffDialog onClose={() => setSplitting(false)} />}
    </>
  );
}
