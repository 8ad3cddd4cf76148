import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  asList,
  asRecord,
  freeName,
  type Path,
  type Settings,
  withDefaults,
  withValue,
} from "#engine/flow/settings.ts";
import type { FormField } from "#engine/steps/form.ts";
import { asTyped } from "#platform/base/phrase.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Button, cn, IconButton, Menu, MenuItem } from "@/app/_ui/index.ts";
import { isShown, variantOf, withKeyRenamed, withNameFollowing, withSetting } from "../_graph/values.ts";
import { Attachments } from "./attachments.tsx";
import type { ControlProps } from "./context.ts";
import { useSettingError } from "./context.ts";
import { Choices, Control } from "./controls.tsx";
import { useMessages } from "./messages.ts";
import { NameInput } from "./name-input.tsx";
import { useHasList } from "./operands.tsx";
import { People } from "./people.tsx";
import { RequestBody } from "./request-body.tsx";
import { RequestTest } from "./request-test.tsx";
import { Section } from "./section.tsx";
import { Subject } from "./subject.tsx";
import { ToolServers } from "./tool-servers.tsx";
import { useTypeOf } from "./variables.tsx";

type FieldsProps = Pick<ControlProps, "path" | "value" | "onChange"> & { fields: FormField[] };

/** The form of a step, or of one item in it, made from the step kind's own description of its settings. */
export function Fields({ fields, path, value, onChange }: FieldsProps) {
  const siblings = withDefaults(fields, value);
  const typeOf = useTypeOf();
  const set = (changes: Settings, typed?: Path) =>
    onChange(
      Object.entries(changes).reduce(
        (so, [key, changed]) => withSetting(fields, so, key, changed, typeOf),
        asRecord(value),
      ),
      typed,
    );
  const propsOf = (field: FormField): ControlProps => ({
    field: variantOf(field, siblings),
    path: [...path, field.key],
    value: asRecord(value)[field.key],
    siblings,
    onChange: (changed, typed) => set({ [field.key]: changed }, typed),
  });
  return fields
    .filter((field) => field.widget !== "step" && isShown(field, siblings))
    .filter(({ key }) => !fields.some(({ orValueIn }) => orValueIn === key))
    .map((field) => {
      const variable = fields.find(({ key }) => key === field.orValueIn);
      if (!variable) return <Setting key={field.key} {...propsOf(field)} />;
      return <Subject key={field.key} choice={propsOf(field)} variable={propsOf(variable)} onChange={set} />;
    });
}

function Setting(props: ControlProps) {
  const { widget, fields = [] } = props.field;
  if (!useHasList(props)) return null;
  if (widget === "list") return <ListOfItems {...props} />;
  if (widget === "body") return <RequestBody {...props} Setting={Setting} />;
  if (widget === "request-test") return <RequestTest {...props} />;
  if (widget === "map") return <NamedItems {...props} />;
  if (!["group", "choices", "files", "people", "tool-servers"].includes(widget)) return <Control {...props} />;
  return (
    <Section {...props}>
      {widget === "choices" && <Choices {...props} />}
      {widget === "tool-servers" && <ToolServers {...props} />}
      {widget === "people" && <People {...props} />}
      {widget === "files" && <Attachments {...props} />}
      {widget === "group" && (
        <div className="grid grid-cols-2 items-end gap-3 rounded-lg border bg-canvas/60 p-3">
          <Fields {...props} fields={fields} />
        </div>
      )}
    </Section>
  );
}

function ListOfItems(props: ControlProps) {
  const { field, value, onChange } = props;
  const t = useMessages();
  const noun = usePhrase()(field.item?.label ?? field.label);
  const items = asList(value ?? field.default);
  const move = (from: number, to: number) => onChange(items.toSpliced(from, 1).toSpliced(to, 0, items[from]));
  return (
    <Section {...props}>
      {[...items.keys()].map((position) => {
        const item = `${noun} ${position + 1}`;
        return (
          <Item key={position} {...props} all={items} at={position} name={item}>
            <span className="grow font-medium text-muted text-xs">{item}</span>
            {position > 0 && (
              <IconButton
                size="sm"
                icon={ArrowUp}
                label={t("up", { item })}
                onClick={() => move(position, position - 1)}
              />
            )}
            {position < items.length - 1 && (
              <IconButton
                size="sm"
                icon={ArrowDown}
                label={t("down", { item })}
                onClick={() => move(position, position + 1)}
              />
            )}
          </Item>
        );
      })}
      <Button size="sm" icon={Plus} className="self-start" onClick={() => onChange([...items, field.item?.starting])}>
        {t("add", { item: noun.toLowerCase() })}
      </Button>
    </Section>
  );
}

function NamedItems(props: ControlProps) {
  const { field, value, onChange } = props;
  const t = useMessages();
  const phrase = usePhrase();
  const noun = phrase(field.item?.label ?? field.label);
  const items = asRecord(value ?? field.default);
  const names = Object.keys(items);
  const [added, setAdded] = useState<string>();
  const add = (name: string) => {
    setAdded(name);
    onChange({ ...items, [name]: field.item?.starting });
  };
  const addButton = (onClick?: () => void) => (
    <Button size="sm" icon={Plus} className="self-start" onClick={onClick}>
      {t("add", { item: noun.toLowerCase() })}
    </Button>
  );
  const unused = Object.entries(field.options ?? {}).filter(([name]) => !names.includes(name));
  return (
    <Section {...props}>
      {names.map((name, position) => {
        const option = field.options?.[name];
        return (
          <Item
            key={position}
            {...props}
            all={items}
            at={name}
            name={option ? phrase(option) : name}
            onChange={(changed, typed) => onChange(withNameFollowing(field, items, asRecord(changed), phrase), typed)}
          >
            {field.options ? (
              <span className="grow font-medium text-muted text-xs">{option ? phrase(option) : name}</span>
            ) : (
              <NameInput
                aria-label={t("nameOf", { item: noun })}
                name={name}
                taken={names}
                ofValue={field.namesValue}
                autoFocus={name === added}
                onFocus={({ target }) => name === added && target.select()}
                className="font-medium"
                onRename={(to) => onChange(withKeyRenamed(items, name, to))}
              />
            )}
          </Item>
        );
      })}
      {field.options ? (
        <Menu align="start" trigger={addButton()}>
          {unused
            .sort(([, a], [, b]) => phrase(a).localeCompare(phrase(b)))
            .map(([name, label]) => (
              <MenuItem key={name} onSelect={() => add(name)}>
                {phrase(label)}
              </MenuItem>
            ))}
        </Menu>
      ) : (
        addButton(() => add(freeName(noun.toLowerCase().replaceAll(" ", "_"), names, "_")))
      )}
    </Section>
  );
}

type ItemProps = ControlProps & {
  all: unknown[] | Record<string, unknown>;
  at: string | number;
  name: string;
  children: ReactNode;
};

/** One item of a list or a map. The children are its heading. */
function Item({ field, path, siblings, all, at, name, onChange, children }: ItemProps) {
  const t = useMessages();
  const error = useSettingError([...path, at]);
  const inner = {
    path: [...path, at],
    value: Reflect.get(all, at),
    onChange: (changed: unknown, typed?: typeof path) => onChange(withValue(all, [at], changed), typed),
  };
  const label = asTyped(name);
  // What every item would say is said once.
  const isFirst = String(at) === Object.keys(all)[0];
  const fields = field.fields?.map((one) => (isFirst || one.showIf ? one : { ...one, help: undefined }));
  return (
    <fieldset
      aria-label={name}
      className={cn(
        "flex min-w-0 flex-col gap-3 rounded-lg border p-3 pt-2",
        path.length === 1 ? "bg-canvas/60" : "bg-surface",
      )}
    >
      <div className="-mr-1.5 flex items-center gap-0.5">
        {children}
        <IconButton
          size="sm"
          icon={Trash2}
          label={t("remove", { item: name })}
          onClick={() => inner.onChange(undefined)}
        />
      </div>
      {field.fields && error && <p className="-mt-2 text-danger text-xs">{error}</p>}
      {fields ? (
        <Fields {...inner} fields={fields} />
      ) : (
        <Control
          {...inner}
          bare
          siblings={siblings}
          field={{ key: String(at), label, required: true, widget: field.item?.widget ?? "text" }}
        />
      )}
    </fieldset>
  );
}
