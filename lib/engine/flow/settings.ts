import type { FormField } from "#engine/steps/form.ts";
import { isObject } from "#platform/base/json.ts";

export type Path = (string | number)[];
export type Settings = Record<string, unknown>;

export function asRecord(value: unknown): Settings {
  return isObject(value) ? value : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A copy with one value changed. Undefined takes the key or the item out. */
export function withValue<Outer>(outer: Outer, path: Path, value: unknown): Outer;
export function withValue(outer: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  if (typeof key === "number") {
    const inner = withValue(asList(outer)[key], rest, value);
    return asList(outer).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  }
  const { [key]: old, ...others } = asRecord(outer);
  const inner = withValue(old, rest, value);
  return inner === undefined ? others : { ...asRecord(outer), [key]: inner };
}

export function freeName(wanted: string, taken: string[], joint = " "): string {
  if (!taken.includes(wanted)) return wanted;
  const stem = wanted.replace(/[ _]\d+$/, "").slice(0, 90);
  for (let count = 2; ; count++) if (!taken.includes(stem + joint + count)) return stem + joint + count;
}

/** Fills in a form's defaults without judging the rest, for settings that are still being typed. */
export function withDefaults(fields: FormField[], given: unknown): Settings {
  const settings = { ...asRecord(given) };
  for (const { key, widget, fields: inner, default: fallback } of fields) {
    const value = settings[key] ?? fallback;
    if (inner && widget === "list") settings[key] = asList(value).map((item) => withDefaults(inner, item));
    else if (inner && widget === "map") {
      const items = Object.entries(asRecord(value));
      settings[key] = Object.fromEntries(items.map(([name, item]) => [name, withDefaults(inner, item)]));
    } else settings[key] = inner ? withDefaults(inner, value) : value;
  }
  return settings;
}
