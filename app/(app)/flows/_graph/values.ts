import { asRecord, freeName, type Settings, withDefaults, withValue } from "#engine/flow/settings.ts";
import type { FormField } from "#engine/steps/form.ts";
import type { Say } from "#platform/base/phrase.ts";
import { fold } from "#platform/base/text.ts";

/** The renamed entry keeps its place, which is the order of the branches on the canvas. */
export function withKeyRenamed<Value>(record: Record<string, Value>, from: string, to: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key === from ? to : key, value]));
}

/** The changed items of a map, in which one that nobody has named takes the name of its new kind. */
export function withNameFollowing(field: FormField, before: Settings, after: Settings, say: Say): Settings {
  const choice = field.fields?.find(({ key }) => key === field.namedAfter);
  if (!choice) return after;
  const asName = (label = "") => fold(say(label)).replace(/\W+/g, "_");
  const kindOf = (item: unknown) => asName(choice.options?.[String(asRecord(item)[choice.key] ?? choice.default)]);
  const name = Object.keys(before).find((one) => one in after && kindOf(before[one]) !== kindOf(after[one]));
  if (!name || ![kindOf(before[name]), asName(field.item?.label)].includes(name.replace(/_\d+$/, ""))) return after;
  return withKeyRenamed(after, name, freeName(kindOf(after[name]), Object.keys(after), "_"));
}

export function isShown({ key, showIf, onlyIfSet }: FormField, siblings: Settings): boolean {
  if (onlyIfSet) return Object.keys(asRecord(siblings[key])).length > 0;
  return !showIf || showIf.is.includes(siblings[showIf.key]);
}

/** The field as it reads beside these settings. */
export function variantOf(field: FormField, siblings: Settings): FormField {
  const fitting = field.variants?.filter(({ key, is }) => is.includes(siblings[key])) ?? [];
  return Object.assign({}, field, ...fitting, { key: field.key });
}

export function isChoice({ choiceIf }: FormField, siblings: Settings): boolean {
  return choiceIf?.is.includes(siblings[choiceIf.key]) ?? false;
}

export type TypeOf = (variable: unknown) => string | undefined;

export function optionsOf(field: FormField, siblings: Settings, typeOf?: TypeOf): string[] {
  const { options = {}, optionsBy, optionsByType } = field;
  return (
    optionsByType?.options[String(typeOf?.(siblings[optionsByType.key]))] ??
    optionsBy?.options[String(siblings[optionsBy.key])] ??
    Object.keys(options)
  );
}

/**
 * Sets one setting, and brings its siblings in line: a choice that is no longer offered gives way to the first, and a
 * setting that leaves the form is dropped, since nobody could correct it there.
 */
export function withSetting(
  fields: FormField[],
  given: unknown,
  key: string,
  value: unknown,
  typeOf?: TypeOf,
): Settings {
  let settings = withValue(asRecord(given), [key], value);
  for (const field of fields) {
    const siblings = withDefaults(fields, settings);
    const offered = optionsOf(field, siblings, typeOf);
    const chosen = String(siblings[field.key]);
    const isStale = field.optionsBy?.key === key && field.optionsBy.notKept?.includes(chosen);
    if (isStale || ([field.optionsBy?.key, field.optionsByType?.key].includes(key) && !offered.includes(chosen)))
      settings = withValue(settings, [field.key], offered[0]);
    const changesWidget = isChoice(field, siblings) !== isChoice(field, withDefaults(fields, given));
    if (changesWidget || !isShown(field, siblings)) settings = withValue(settings, [field.key], undefined);
  }
  return settings;
}
