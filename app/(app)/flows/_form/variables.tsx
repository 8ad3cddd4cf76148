import { Braces } from "lucide-react";
import { useRef, useState } from "react";
import type { OfferedVariable } from "#engine/flow/check-variables.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Button, Field, FormDialog, Input, Menu, MenuItem, Select } from "@/app/_ui/index.ts";
import type { TypeOf } from "../_graph/values.ts";
import { type ControlProps, useStepForm } from "./context.ts";
import { useMessages } from "./messages.ts";

/** Names a variable as its owner would: "Sender's name", "order › Status". */
export function useVariableName(): (variable: Pick<OfferedVariable, "path" | "title" | "label">) => string {
  const t = useMessages();
  const phrase = usePhrase();
  return ({ path, label, title = label && phrase(label) }) => {
    const builtIn = keysOf(useMessages.en.variables).find((key) => key.replace("_", ".") === path);
    if (builtIn) return t(`variables.${builtIn}`);
    const [name = "", ...fields] = path.split(".");
    return [
      name.replaceAll("_", " "),
      ...(title ? [title] : fields.map((field) => (field === "0" ? "1." : field))),
    ].join(" › ");
  };
}

const keysOf = <Texts extends object>(texts: Texts) => Object.keys(texts) as (keyof Texts & string)[];

export function useTypeOf(): TypeOf {
  const { variables } = useStepForm();
  return (variable) => variables.find(({ path }) => path === variable)?.type;
}

/** What was found last comes first, each with its fields in their own order. */
export const newestFirst = (variables: OfferedVariable[]) =>
  [...Map.groupBy(variables, ({ path }) => path.split(".")[0]).values()].reverse().flat();

export function VariableSelect({ field, path, value, onChange }: ControlProps) {
  const t = useMessages();
  const nameOf = useVariableName();
  const { variables } = useStepForm();
  const given = String(value ?? "");
  const listed = variables.some((one) => one.path === given && !one.open);
  const open = listed ? undefined : variables.find((one) => one.open && `${given}.`.startsWith(`${one.path}.`));
  const chosen = open?.path ?? given;
  return (
    <>
      <Select value={chosen} onValue={(value) => onChange(value || (field.required ? "" : undefined))}>
        <option value="">{t("choose")}</option>
        {chosen && !variables.some((one) => one.path === chosen) && (
          <option value={chosen}>{t("gone", { name: chosen })}</option>
        )}
        {newestFirst(variables).map((variable) => (
          <option key={variable.path} value={variable.path}>
            {nameOf(variable)}
          </option>
        ))}
      </Select>
      {open && !(open.type === "list" && given === open.path) && (
        <Field label={t("fieldOf", { name: open.path })} hint={t("fieldHint")}>
          <Input
            value={given.slice(open.path.length + 1)}
            onValue={(value) => onChange([open.path, value].filter(Boolean).join("."), path)}
          />
        </Field>
      )}
    </>
  );
}

interface MenuProps {
  label: string;
  variables: OfferedVariable[];
  onPick(path: string): void;
}

/** `onPick` comes once the menu has closed, so that it can put the focus back in the text. */
export function VariableMenu({ label, variables, onPick }: MenuProps) {
  const t = useMessages();
  const nameOf = useVariableName();
  const picked = useRef<OfferedVariable>(undefined);
  const [asking, setAsking] = useState<string>();

  function closed(event: Event) {
    const variable = picked.current;
    picked.current = undefined;
    if (!variable) return;
    event.preventDefault();
    if (variable.open) setAsking(variable.path);
    else onPick(variable.path);
  }

  const trigger = (
    <Button size="sm" icon={Braces} aria-label={t("insertInto", { field: label })} className="self-start">
      {t("insert")}
    </Button>
  );
  return (
    <>
      <Menu align="start" trigger={trigger} onCloseAutoFocus={closed}>
        {variables
          .filter(({ type, open }) => open || (type !== "list" && type !== "file"))
          .map((variable) => (
            <MenuItem
              key={variable.path}
              onSelect={() => {
                picked.current = variable;
              }}
            >
              {nameOf(variable)}
              {variable.origin === "model" && <span className="ml-2 text-muted text-xs">{t("fromModel")}</span>}
            </MenuItem>
          ))}
      </Menu>
      <FormDialog
        size="sm"
        title={t("insert")}
        open={asking !== undefined}
        onOpenChange={() => setAsking(undefined)}
        onSubmit={(form) => {
          setAsking(undefined);
          onPick(`${asking}.${String(form.get("field")).trim()}`);
        }}
        action={t("insertField")}
      >
        <Field label={t("fieldOf", { name: asking ?? "" })} hint={t("fieldHint")}>
          <Input name="field" required autoComplete="off" placeholder="status" />
        </Field>
      </FormDialog>
    </>
  );
}
