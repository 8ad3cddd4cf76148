const TAG = /\{\{[^{}]*\}\}|\{%[^{}]*%\}/u;
const PATH = String.raw`\p{L}[\p{L}\p{N}_.]*`;
const VALUE = new RegExp(String.raw`^(${PATH})\s*(\|.*)?$`, "su");
const CONDITION = new RegExp(String.raw`^if\s+(${PATH})$`, "u");

/** For a comparison, which must not cut a tag in two. */
export const TEMPLATE_WORDS = new RegExp(String.raw`${TAG.source}|[\p{L}\p{N}]+|[^\S\n]+|.`, "gsu");

export type Meaning =
  | { is: "firstName" | "else" | "endif" }
  | { is: "if"; path: string }
  /** `filters` is what follows the path, unless that only names a `format`. */
  | { is: "value"; path: string; format?: "long_date" | "money" | "number"; filters?: string }
  /** There are no plainer words for it. */
  | { is: "code"; code: string };

/** A template in pieces. Those with a meaning are its tags. */
export function partsOf(template: string): { text: string; meaning?: Meaning }[] {
  return template
    .split(new RegExp(`(${TAG.source})`, "u"))
    .map((text, position) => (position % 2 === 0 ? { text } : { text, meaning: meaningOf(text) }));
}

function meaningOf(tag: string): Meaning {
  const code = tag.slice(2, -2).replace(/^-|-$/g, "").trim();
  if (tag.startsWith("{%")) {
    const path = CONDITION.exec(code)?.[1];
    if (path) return { is: "if", path };
    return code === "else" || code === "endif" ? { is: code } : { is: "code", code };
  }
  if (/^sender\.name\s*\|\s*split:\s*" "\s*\|\s*first$/.test(code)) return { is: "firstName" };
  const [, path, filters] = VALUE.exec(code) ?? [];
  if (!path) return { is: "code", code };
  // An amount's currency is part of its format.
  const named = filters
    ?.slice(1)
    .trim()
    .replace(/^money:\s*\S+\.currency$/, "money");
  return named === "long_date" || named === "money" || named === "number"
    ? { is: "value", path, format: named }
    : { is: "value", path, filters };
}
