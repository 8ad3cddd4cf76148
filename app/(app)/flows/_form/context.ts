import { createContext, useContext } from "react";
import type { FlowProblem } from "#engine/flow/check.ts";
import type { OfferedVariable } from "#engine/flow/check-variables.ts";
import type { Path, Settings } from "#engine/flow/settings.ts";
import type { FormField } from "#engine/steps/form.ts";
import { sentencesOf } from "#platform/base/issues.ts";
import type { OutputOf } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { useMessages } from "./messages.ts";

/** What every control in one step's form may need. */
export interface StepForm {
  step: string;
  settings: Settings;
  problems: FlowProblem[];
  variables: OfferedVariable[];
  resources: OutputOf<"flowResources"> | undefined;
}

export const StepFormContext = createContext<StepForm | null>(null);

export function useStepForm(): StepForm {
  const form = useContext(StepFormContext);
  if (!form) throw new Error("A control must be inside a step's form.");
  return form;
}

export interface ControlProps {
  field: FormField;
  path: Path;
  /** As it is stored, so undefined while the default holds. */
  value: unknown;
  /** The settings beside it, with their defaults. */
  siblings: Settings;
  /** `typed` is where a run of keystrokes went, which is then undone in one go. */
  onChange(value: unknown, typed?: Path): void;
}

/** What is wrong with the setting at `path`, in the reader's language. */
export function useSettingError(path: Path, orWithin = false): string | undefined {
  const t = useMessages();
  const say = useProblem();
  const problem = useStepForm().problems.find(
    (one) =>
      one.path &&
      (orWithin || one.path.length === path.length) &&
      path.every((key, depth) => one.path?.[depth] === key),
  );
  if (!problem) return undefined;
  if (problem.code === "setting-missing") return t("fillIn");
  const { message, remedy, issues } = say(problem);
  return issues ? sentencesOf(issues) : `${message} ${remedy}`;
}
