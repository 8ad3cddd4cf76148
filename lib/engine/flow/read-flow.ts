import { isSortroomError, messageOf, SortroomError } from "#platform/base/errors.ts";
import { parseJson } from "#platform/base/json.ts";
import { type Phrase, phrase } from "#platform/base/phrase.ts";
import { checkFlow, firstError, requireOutline } from "./check.ts";
import type { Flow } from "./flow.ts";
import { withPath } from "./problems.ts";

export const MAX_FLOW_BYTES = 2 * 1024 * 1024;
const DEEPEST = 20;

export function readFlow(bytes: Uint8Array, { toRun = false } = {}): Flow {
  const flow = requireOutline(readFlowJson(bytes));
  const error = firstError(checkFlow(flow).problems, toRun);
  if (error) throw new SortroomError("invalid", withPath(error));
  return flow;
}

export function readFlowJson(bytes: Uint8Array): unknown {
  if (bytes.length > MAX_FLOW_BYTES) throw unreadable(phrase("it is over the limit of 2 MB"));
  let text: string;
  let json: unknown;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes).normalize();
    json = parseJson(text);
  } catch (error) {
    if (isSortroomError(error)) throw error;
    const line = /line (\d+)/.exec(messageOf(error))?.[1] ?? "none";
    // The parser gives its cause in English only, so other languages name the line instead.
    throw unreadable({ ...phrase("it is not JSON in UTF-8 (line {line})", { line }), en: messageOf(error) });
  }
  if (nestsTooDeep(json))
    throw unreadable(phrase("it is nested more than {limit} levels deep", { limit: `${DEEPEST}` }));
  const name = repeatedName(text);
  if (name)
    throw unreadable(phrase("the name {name} is used twice in one place, so one of the two would be lost", { name }));
  return json;
}

export function nestsTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= DEEPEST || Object.values(value).some((inner) => nestsTooDeep(inner, depth + 1));
}

/** `JSON.parse` silently keeps the last of two steps with one name, which is what copying a step by hand leaves. */
function repeatedName(json: string): string | undefined {
  const objects: Set<string>[] = [];
  for (const [token, name, colon] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (name && colon && objects.at(-1)?.has(name)) return name;
    else if (name && colon) objects.at(-1)?.add(name);
  }
  return undefined;
}

function unreadable(detail: Phrase): SortroomError {
  return new SortroomError("invalid", {
    code: "not-json",
    message: `The flow file cannot be read: ${detail.en}.`,
    remedy: "Correct it, and save it as JSON in UTF-8.",
    values: { detail: detail.en },
    phrases: { detail },
  });
}
