import { z } from "zod";
import { perObject } from "#platform/base/caches.ts";
import { isObject, leavesOf } from "#platform/base/json.ts";
import { type Phrase, phrase } from "#platform/base/phrase.ts";
import { VALUE_NAME } from "./variables.ts";

export type Widget =
  | "text"
  | "long-text"
  | "number"
  | "switch"
  | "address"
  /** One of `options`. */
  | "choice"
  /** Any number of `options`. */
  | "choices"
  /** A list of words, each with its record. */
  | "keywords"
  | "words"
  /** Colleagues, by their addresses. */
  | "people"
  /** Text with variables, on several lines or on one. */
  | "template"
  | "short-template"
  /** A variable that exists, such as `order.status`. */
  | "variable"
  /** A fixed value, or one `{{ variable }}`. */
  | "operand"
  /** A field of the rows of the list in `ofList`. */
  | "list-field"
  /** A table's name, and a column of the table that the step names. */
  | "table"
  | "column"
  /** A field of the rows that the step finds. */
  | "row-field"
  /** A request's JSON, whose strings are templates, and the fields of its answer, which a test fills in. */
  | "body"
  | "request-test"
  /** A stored secret's name. */
  | "secret"
  /** Tool servers, or single tools as `server/tool`. */
  | "tool-servers"
  /** Ids of uploaded files. */
  | "files"
  /** One version of another flow. The step then has a form of its own, made from that flow. */
  | "flow"
  /** The next step, which is set on the canvas. */
  | "step"
  /** An object of `fields`, an array of items, and items by name. */
  | "group"
  | "list"
  | "map";

export interface FieldMeta {
  widget: Widget;
  label: string | Phrase;
  help?: string | Phrase;
  placeholder?: string;
  /** The values of a choice. On a map, the names that its items may have. */
  options?: Record<string, string>;
  /** Headings in a long choice, each by the first option under it. */
  headings?: Record<string, string>;
  /** The key of a variable setting beside this choice, and of the option that shows it. Found values are offered here too. */
  orValueIn?: string;
  /** Its label stands beside it. */
  inline?: true;
  /** Another setting has taken its place, so it shows only in a step that has it. */
  onlyIfSet?: true;
  /** Show it only while a setting beside it has one of these values. */
  showIf?: { key: string; is: unknown[] };
  /** Offer only these options while the setting beside it named `key` has that value. `notKept` go when it changes. */
  optionsBy?: { key: string; options: Record<string, string[]>; notKept?: string[] };
  /** Offer only these options while the setting beside it named `key` is a variable of that type. */
  optionsByType?: { key: string; options: Record<string, string[]> };
  /** Text, except that it is one of `options` while a setting beside it has one of these values. */
  choiceIf?: { key: string; is: unknown[] };
  /** What changes about it while a setting beside it has one of these values. The last that fits wins. */
  variants?: { key: string; is: unknown[]; label?: Phrase; help?: Phrase; widget?: Widget }[];
  /** It shows only while the setting beside it of this name may hold a list. */
  ofList?: string;
  /** On a list or a map. An item is an object of `fields`, or else one value shown by `widget`. */
  item?: { label: string; starting: unknown; widget?: Widget };
  /** On a map: the choice that an item is named after, until somebody names it. */
  namedAfter?: string;
}

export interface FormField extends FieldMeta {
  key: string;
  required: boolean;
  default?: unknown;
  fields?: FormField[];
  /** It is a `variableName`, or a map whose keys are. */
  namesValue?: boolean;
}

/** Describes a setting for the editor's form and for the published JSON Schema. */
export function field<Schema extends z.ZodType>(schema: Schema, form: FieldMeta): Schema {
  return schema.meta({ title: phrase(form.label).en, description: form.help && phrase(form.help).en, form });
}

type Node = z.core.JSONSchema.JSONSchema;

/** A step kind's settings as a plain tree, in the order of the form. */
export function formOf({ settings }: { settings: z.ZodType }): FormField[] {
  return formOfSchema(settings);
}

const formOfSchema = perObject(
  (settings: z.ZodType) => fieldsOf(z.toJSONSchema(settings, { io: "input", unrepresentable: "any" })) ?? [],
);

function fieldsOf(node: unknown): FormField[] | undefined {
  if (!isNode(node)) return undefined;
  if (!node.properties) return fieldsOf(node.items ?? node.additionalProperties);
  return Object.entries(node.properties).flatMap(([key, property]) => {
    if (!isNode(property) || !property.form) return [];
    const required = node.required?.includes(key) ?? false;
    const { pattern } = isNode(property.propertyNames) ? property.propertyNames : property;
    const read = { default: property.default, fields: fieldsOf(property), namesValue: pattern === VALUE_NAME.source };
    return { ...(property.form as FieldMeta), key, required, ...read };
  });
}

function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null;
}

/** The innermost field on a path into a step's settings. */
export function fieldAt(fields: FormField[] | undefined, [key, ...rest]: PropertyKey[]): FormField | undefined {
  const found = fields?.find((candidate) => candidate.key === key);
  return found && (fieldAt(found.fields, found.widget === "group" ? rest : rest.slice(1)) ?? found);
}

/** Each single setting that a step's form shows, with its path. */
export function settingsIn(
  fields: FormField[],
  given: unknown,
): { path: (string | number)[]; widget: Widget; value: unknown }[] {
  const settings = isObject(given) ? given : {};
  return fields.flatMap(({ key, widget, fields: inner, item, showIf }) => {
    const value = settings[key];
    if (showIf && !showIf.is.includes(settings[showIf.key])) return [];
    if (widget === "body")
      return leavesOf(value, [key]).map(([path, leaf]) => ({ path, widget: "short-template" as const, value: leaf }));
    const within = (one: unknown, path: (string | number)[]) =>
      inner
        ? settingsIn(inner, one).map((found) => ({ ...found, path: [...path, ...found.path] }))
        : [{ path, widget: item?.widget ?? widget, value: one }];
    if (!item) return within(value, [key]);
    const items = Array.isArray(value) ? [...value.entries()] : Object.entries(isObject(value) ? value : {});
    return items.flatMap(([at, one]) => within(one, [key, at]));
  });
}

/** The names that a step's settings give to values. */
export function valueNamesIn(fields: FormField[], given: unknown): string[] {
  return fields.flatMap(({ key, namesValue, item, fields: inner = [] }) => {
    const value = isObject(given) ? given[key] : undefined;
    if (namesValue) return isObject(value) ? Object.keys(value) : String(value ?? "");
    return (item ? Object.values(value ?? []) : [value]).flatMap((one) => valueNamesIn(inner, one));
  });
}

/** A choice whose values are the keys of its options. */
export function choiceOf<Value extends string>(options: Record<Value, string>) {
  return z.enum(Object.keys(options) as [Value, ...Value[]]);
}
