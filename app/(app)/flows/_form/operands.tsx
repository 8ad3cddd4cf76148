import { useId } from "react";
import { pathIn } from "#engine/steps/operands.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { cn, Input } from "@/app/_ui/index.ts";
import { type ControlProps, useStepForm } from "./context.ts";
import { VariableMenu } from "./variables.tsx";

/** A fixed value, or one variable in its place. */
export function OperandInput({ field, path, value, onChange }: ControlProps) {
  const phrase = usePhrase();
  const { variables } = useStepForm();
  const text = String(value ?? "");
  return (
    <>
      <Input
        value={text}
        autoComplete="off"
        className={cn(pathIn(text) && "text-accent")}
        onValue={(typed) => onChange(typed || (field.required ? "" : undefined), path)}
      />
      <VariableMenu
        label={phrase(field.label)}
        variables={variables}
        onPick={(variable) => onChange(`{{ ${variable} }}`)}
      />
    </>
  );
}

function listIn({ field: { ofList = "" }, siblings }: ControlProps): string {
  const given = String(siblings[ofList] ?? "");
  return pathIn(given) ?? given;
}

/** Whether the setting has a list to be about. One that is filled in stays in view, so that it can be cleared. */
export function useHasList(props: ControlProps): boolean {
  const { variables } = useStepForm();
  if (!props.field.ofList || props.value !== undefined) return true;
  const list = listIn(props);
  const offered = variables.find(({ path }) => path === list);
  return (
    offered?.type === "list" || (!offered && variables.some(({ path, open }) => open && list.startsWith(`${path}.`)))
  );
}

export function ListField(props: ControlProps) {
  const { path, value, onChange } = props;
  const id = useId();
  const prefix = `${listIn(props)}.0.`;
  const fields = useStepForm().variables.filter((one) => one.path.startsWith(prefix));
  return (
    <>
      <Input
        list={id}
        value={String(value ?? "")}
        autoComplete="off"
        onValue={(typed) => onChange(typed || undefined, path)}
      />
      <datalist id={id}>
        {fields.map((one) => (
          <option key={one.path} value={one.path.slice(prefix.length)} />
        ))}
      </datalist>
    </>
  );
}
