import Link from "next/link";
import type { ReactNode } from "react";
import { keyOf, tableNamed } from "#engine/flow/check-resources.ts";
import { asList, asRecord } from "#engine/flow/settings.ts";
import type { Widget } from "#engine/steps/form.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Checkbox, cn, Field, Input, Select, Switch, Textarea } from "@/app/_ui/index.ts";
import { isChoice, optionsOf } from "../_graph/values.ts";
import { type ControlProps, useSettingError, useStepForm } from "./context.ts";
import { Keywords } from "./keywords.tsx";
import { useMessages } from "./messages.ts";
import { NameInput } from "./name-input.tsx";
import { ListField, OperandInput } from "./operands.tsx";
import { TemplateInput } from "./template-input.tsx";
import { useTypeOf, VariableSelect } from "./variables.tsx";
import { Words } from "./words.tsx";

const CONTROLS: Partial<Record<Widget, (props: ControlProps) => ReactNode>> = {
  number: NumberInput,
  choice: Choice,
  keywords: Keywords,
  words: Words,
  template: TemplateInput,
  "short-template": TemplateInput,
  variable: VariableSelect,
  operand: OperandInput,
  "list-field": ListField,
  table: TableChoice,
  column: ColumnChoice,
  "row-field": RowField,
  secret: SecretChoice,
};

const INLINE = "grid grid-cols-[2fr_3fr] items-center [&>p]:col-span-2";

/** One labelled setting. `bare` hides a label that the heading above already gives. */
export function Control({ bare, ...props }: ControlProps & { bare?: boolean }) {
  const { field, path, value, siblings, onChange } = props;
  const phrase = usePhrase();
  const error = useSettingError(path, true);
  const picked = isChoice(field, siblings);
  const labels = { label: phrase(field.label), hint: field.help && !picked ? phrase(field.help) : undefined };
  if (field.widget === "switch")
    return <Switch {...labels} checked={(value ?? field.default) === true} onCheckedChange={(on) => onChange(on)} />;
  const Widget = picked ? Choice : field.namesValue ? ValueName : (CONTROLS[field.widget] ?? Text);
  return (
    <Field {...labels} error={error} className={cn(bare && "-mt-2 [&>label]:sr-only", field.inline && INLINE)}>
      <Widget {...props} />
    </Field>
  );
}

function Text({ field, path, value, onChange }: ControlProps) {
  const shared = {
    value: String(value ?? ""),
    placeholder: field.placeholder ?? String(field.default ?? ""),
    onValue: (typed: string) => onChange(typed || (field.required ? "" : undefined), path),
  };
  if (field.widget === "long-text") return <Textarea {...shared} rows={2} className="field-sizing-content min-h-14" />;
  return <Input {...shared} autoComplete="off" inputMode={field.widget === "address" ? "email" : undefined} />;
}

function ValueName({ field, value, onChange }: ControlProps) {
  return (
    <NameInput
      ofValue
      name={String(value ?? field.default ?? "")}
      placeholder={field.placeholder}
      taken={[]}
      onRename={(name) => onChange(name)}
      onClear={field.required ? undefined : () => onChange(undefined)}
    />
  );
}

function NumberInput({ field, path, value, onChange }: ControlProps) {
  return (
    <Input
      type="number"
      step="any"
      value={typeof value === "number" ? value : ""}
      placeholder={String(field.default ?? "")}
      onChange={({ target }) => onChange(target.value === "" ? undefined : target.valueAsNumber, path)}
    />
  );
}

function Choice(props: ControlProps) {
  return <OneOf {...props} options={useOptions(props)} />;
}

export function useOptions({ field, siblings, value: chosen }: ControlProps): Option[] {
  const phrase = usePhrase();
  const all = optionsOf(field, siblings);
  const fitting = optionsOf(field, siblings, useTypeOf());
  const headings = fitting.length === all.length ? field.headings : undefined;
  let heading: string | undefined;
  return [...new Set([...fitting, ...all.filter((one) => one === chosen)])].map((value) => {
    heading = headings?.[value] ?? heading;
    return { value, label: phrase(field.options?.[value] ?? field.label), heading: heading && phrase(heading) };
  });
}

export function Choices({ field, value, siblings, onChange }: ControlProps) {
  const phrase = usePhrase();
  const chosen = asList(value ?? field.default);
  const offered = optionsOf(field, siblings);
  const toggle = (toggled: string) => offered.filter((one) => chosen.includes(one) !== (one === toggled));
  return offered.map((option) => (
    <Checkbox
      key={option}
      label={phrase(field.options?.[option] ?? field.label)}
      checked={chosen.includes(option)}
      onChange={() => onChange(toggle(option))}
    />
  ));
}

type Option = { value: string; label: string; heading?: string };

/** A stored value that is not on offer stays in the list, so that opening a form never changes it. */
export function OneOf({ field, value, options, onChange }: ControlProps & { options: Option[] }) {
  const t = useMessages();
  const phrase = usePhrase();
  const given = String(value ?? field.default ?? "");
  const chosen = options.find((one) => one.value === given) ?? options.find((one) => keyOf(one.value) === keyOf(given));
  const optional = !field.required && field.default === undefined;
  return (
    <Select value={chosen?.value ?? given} onValue={(value) => onChange(value || undefined)}>
      {(optional || !given) && (
        <option value="">
          {optional && field.placeholder ? phrase(field.placeholder) : t(optional ? "none" : "choose")}
        </option>
      )}
      {given && !chosen && <option value={given}>{t("gone", { name: given })}</option>}
      {[...Map.groupBy(options, ({ heading }) => heading)].flatMap(([heading, some]) => {
        const listed = some.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ));
        return heading ? (
          <optgroup key={heading} label={heading}>
            {listed}
          </optgroup>
        ) : (
          listed
        );
      })}
    </Select>
  );
}

const named = (value: string) => ({ value, label: value });

function TableChoice(props: ControlProps) {
  const t = useMessages();
  const { tables = [] } = useStepForm().resources ?? {};
  return (
    <>
      <OneOf {...props} options={tables.map(({ name }) => named(name))} />
      <p className="text-muted text-xs">
        {tables.length === 0 && `${t("noTables")} `}
        <Link href="/tables" className="link">
          {t("tables")}
        </Link>
      </p>
    </>
  );
}

function ColumnChoice(props: ControlProps) {
  const { settings, resources } = useStepForm();
  const columns = tableNamed(String(settings.table), resources)?.columns ?? [];
  return <OneOf {...props} options={columns.map(({ key, title }) => ({ value: key, label: title }))} />;
}

/** A server's fields are typed until a test has shown them. */
function RowField(props: ControlProps) {
  const { source, answerFields } = useStepForm().settings;
  if (source !== "http") return <ColumnChoice {...props} />;
  const paths = Object.entries(asRecord(answerFields)).flatMap(([path, type]) => (type === "list" ? [] : path));
  return paths.length > 0 ? <OneOf {...props} options={paths.map(named)} /> : <Text {...props} />;
}

function SecretChoice(props: ControlProps) {
  const { secrets = [] } = useStepForm().resources ?? {};
  return <OneOf {...props} options={secrets.map(({ name, host }) => ({ value: name, label: `${name} (${host})` }))} />;
}
