import { invalid } from "./errors.ts";

const DEEPEST = 64;
const MOST_VALUES = 100_000;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Every plain value inside JSON, with its path. An empty list or object counts as one. */
export function leavesOf(value: unknown, path: (string | number)[] = []): [(string | number)[], unknown][] {
  const inner = Array.isArray(value) ? [...value.entries()] : Object.entries(isObject(value) ? value : {});
  return inner.length === 0 ? [[path, value]] : inner.flatMap(([key, item]) => leavesOf(item, [...path, key]));
}

/** `JSON.parse` for text from outside. */
export function parseJson(text: string): unknown {
  refuseComplexJson(text);
  return JSON.parse(text);
}

/** Parsed, each bracket takes fifty times its room, so a few megabytes of them would stall the process. */
export function refuseComplexJson(text: string): void {
  let [depth, values, inString] = [0, 0, false];
  for (let at = 0; at < text.length && depth <= DEEPEST && values <= MOST_VALUES; at++) {
    const sign = text[at];
    if (sign === '"') inString = !inString;
    else if (inString) at += sign === "\\" ? 1 : 0;
    else if (sign === "[" || sign === "{") depth++;
    else if (sign === "]" || sign === "}") [depth, values] = [depth - 1, values + 1];
    else if (sign === ",") values++;
  }
  if (depth <= DEEPEST && values <= MOST_VALUES) return;
  throw invalid(
    "request-too-deep",
    `The JSON is nested more than ${DEEPEST} levels deep, or has over ${MOST_VALUES} values.`,
    "Send simpler JSON, or less at once.",
  );
}

export function valueAt(value: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce(
    (outer, key) =>
      typeof outer === "object" && outer !== null && Object.hasOwn(outer, key) ? Reflect.get(outer, key) : undefined,
    value,
  );
}

/** Equal as JSON, whatever the order of keys. */
export function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => same(item, b[at]));
  if (!isObject(a) || !isObject(b)) return a === b;
  return Object.keys({ ...a, ...b }).every((key) => same(valueAt(a, [key]), valueAt(b, [key])));
}

export function identical(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
