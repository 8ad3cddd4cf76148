import { liquid } from "./liquid.ts";

/**
 * Where a template reads a value from outside, in order. What a loop or an `assign` of its own names is none, and
 * neither is a word in quotes. Undefined while the template cannot be read.
 */
export function valuesPlacedIn(template: string): { path: string[]; at: number }[] | undefined {
  try {
    const lines = template.split("\n");
    const { globals } = liquid.parseAndAnalyzeSync(template, undefined, { partials: false });
    const placed = Object.values(globals)
      .flat()
      .map(({ segments, location: { row, col } }) => ({
        path: segments.map(String),
        at: lines.slice(0, row - 1).reduce((sum, line) => sum + line.length + 1, col - 1),
      }));
    return [...new Map(placed.map((one) => [one.at, one])).values()].sort((a, b) => a.at - b.at);
  } catch {
    return undefined;
  }
}

/** In a template that is half written, only the plain `{{ name }}` can be told. */
export function withValuesRenamed(template: string, renamed: Map<string, string>): string {
  if (!/\{[{%]/.test(template)) return template;
  const placed = valuesPlacedIn(template);
  if (!placed) return template.replace(/(?<=\{\{-?\s*)[\p{L}\p{N}_]+/gu, (name) => renamed.get(name) ?? name);
  return placed.reduceRight((text, { path: [name = ""], at }) => {
    const start = text.indexOf(name, at);
    return start < 0 ? text : text.slice(0, start) + (renamed.get(name) ?? name) + text.slice(start + name.length);
  }, template);
}
