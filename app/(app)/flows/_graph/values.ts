import { asRecord, type Settings, withDefaults, withValue } from "#engine/flow/settings.ts";
import type { FormField } from "#engine/steps/form.ts";

/** The renamed entry keeps its place, which is the order of the branches on the canvas. */
export function withKeyRenamed<Value>(record: Record<string, Value>, from: string, to: string): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key === from ? to : key, value]));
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

export function optionsOf({ options = {}, optionsBy }: FormField, siblings: Settings): string[] {
  return optionsBy?.options[String(siblings[optionsBy.key])] ?? Object.keys(options);
}

/**
 * Sets one setting, and brings its siblings in line: a choice that is no longer offered gives way to the first, and a
 * setting that leaves the form is dropped, since nobody could correct it there.
 */
export function withSetting(fields: FormField[], given: unknown, key: string, value: unknown): Settings {
  let settings = withValue(asRecord(given), [key], value);
  for (const field of fields) {
    const siblings = withDefaults(fields, settings);
    const offered = optionsOf(field, siblings);
    if (field.optionsBy?.key === key && !offered.includes(String(siblings[field.key])))
      settings = withValue(settings, [field.key], offered[0]);
    const changesWidget = isChoice(field, siblings) !== isChoice(field, withDefaults(fields, given));
    if (changesWidget || !isShown(field, siblings)) settings = withValue(settings, [field.key], undefined);
  }
  return settings;
}
