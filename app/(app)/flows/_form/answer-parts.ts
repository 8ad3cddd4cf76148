import { answerAt, rowsIn } from "#engine/steps/answer.ts";
import { fieldsIn } from "#engine/steps/answer-fields.ts";
import { isObject } from "#platform/base/json.ts";

/** What stands around the content of an answer. */
const ENVELOPE = ["extensions", "userErrors", "errors", "pageInfo", "meta"];

/** The paths of an answer that a step could keep, the whole first. */
export function partsOf(answer: unknown, path: string[] = []): string[] {
  if (typeof answer !== "object" || answer === null || path.length > 4) return [];
  const inner = Object.entries(isObject(answer) ? answer : {}).filter(
    ([key]) => !/^(?:nodes|edges)$|[.@]|\d{4}/.test(key),
  );
  return [
    path.join("."),
    ...inner.flatMap(([key, value]) => (ENVELOPE.includes(key) ? [] : partsOf(value, [...path, key]))),
  ];
}

/** A look-up keeps rows; a webhook keeps the part as it is. */
export function fieldsAt(answer: unknown, part: string, asRows: boolean) {
  return fieldsIn(asRows ? rowsIn(answer, part) : [answerAt(answer, part)]);
}

/** The field that says whose a row is: one with the address that was asked about, or else with any. */
export function addressFieldOf(fields: ReturnType<typeof fieldsIn>, asked = ""): string | undefined {
  const addresses = fields.filter(({ path, example }) => !/\b0\b/.test(path) && /^\S+@\S+$/.test(String(example)));
  return (addresses.find(({ example }) => String(example).toLowerCase() === asked.toLowerCase()) ?? addresses[0])?.path;
}

/** The first part that is more than a wrapper. Of a look-up's, the first that names a customer. */
export function likelyPart(answer: unknown, asRows: boolean): string {
  const parts = partsOf(answer);
  const isWrapper = (part: string) => {
    const value = answerAt(answer, part);
    const [only, ...more] = Object.keys(isObject(value) ? value : {}).filter((key) => !ENVELOPE.includes(key));
    return more.length === 0 && parts.includes(part ? `${part}.${only}` : `${only}`);
  };
  const filled = parts.filter((part) => !isWrapper(part));
  return (asRows ? filled.find((part) => addressFieldOf(fieldsAt(answer, part, true))) : undefined) ?? filled[0] ?? "";
}
