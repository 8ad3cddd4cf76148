import { useState } from "react";
import type { Settings } from "#engine/flow/settings.ts";
import { BUILT_IN } from "#engine/steps/variables.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Field } from "@/app/_ui/index.ts";
import { type ControlProps, useSettingError, useStepForm } from "./context.ts";
import { Control, OneOf, useOptions } from "./controls.tsx";
import { useMessages } from "./messages.ts";
import { newestFirst, useVariableName } from "./variables.tsx";

interface SubjectProps {
  choice: ControlProps;
  variable: ControlProps;
  onChange(changes: Settings): void;
}

const optionFor = (path: unknown) => `{{ ${path} }}`;

/** What a condition is about. The values that earlier steps found come first, and one pick sets both settings. */
export function Subject({ choice, variable, onChange }: SubjectProps) {
  const t = useMessages();
  const phrase = usePhrase();
  const nameOf = useVariableName();
  // The second list stays once it was asked for, so that it does not vanish under the focus.
  const [apart, setApart] = useState(false);
  const { key } = variable.field;
  const found = newestFirst(useStepForm().variables).filter(
    ({ path, open }) => !open && !BUILT_IN.some(({ name }) => path.startsWith(`${name}.`)),
  );
  const isFound = !apart && choice.value === key && found.some(({ path }) => path === variable.value);
  const options = [
    ...found.map((one) => ({ value: optionFor(one.path), label: nameOf(one), heading: t("foundEarlier") })),
    ...useOptions(choice),
  ];
  const error = useSettingError(isFound ? variable.path : choice.path, true);

  function pick(option: unknown) {
    const picked = found.find(({ path }) => optionFor(path) === option);
    setApart(option === key);
    const field = picked ? key : option;
    onChange({ ...(field !== choice.value && { [choice.field.key]: field }), ...(picked && { [key]: picked.path }) });
  }

  return (
    <>
      <Field label={phrase(choice.field.label)} error={error}>
        <OneOf
          {...choice}
          value={isFound ? optionFor(variable.value) : choice.value}
          options={options}
          onChange={pick}
        />
      </Field>
      {choice.value === key && !isFound && (
        <Control
          {...variable}
          onChange={(changed, typed) => {
            setApart(true);
            variable.onChange(changed, typed);
          }}
        />
      )}
    </>
  );
}
