import { useState } from "react";
import { usePhrase } from "@/app/_i18n/index.ts";
import { type ControlProps, useStepForm } from "./context.ts";
import { Preview } from "./preview.tsx";
import { TemplateEditor } from "./template-editor.tsx";

/** A step's template, with how it reads on a real mail. */
export function TemplateInput({ field, path, value, onChange }: ControlProps) {
  const phrase = usePhrase();
  const [touched, setTouched] = useState(false);
  const { variables } = useStepForm();
  const text = String(value ?? "");
  const long = field.widget === "template";
  return (
    <>
      <TemplateEditor
        label={phrase(field.label)}
        text={text}
        variables={variables}
        short={!long}
        placeholder={field.placeholder}
        onFocus={() => setTouched(true)}
        onChange={(changed, typed) => onChange(changed || (field.required ? "" : undefined), typed ? path : undefined)}
      />
      {long && text.trim() && (touched || path.length === 1) && <Preview template={text} />}
    </>
  );
}
