import type { PastedMail } from "#features/flows/pasted-mail.ts";
import { decode } from "#features/tables/read-csv.ts";
import { readTable } from "#features/tables/read-table.ts";
import { isSortroomError, messageOf, SortroomError } from "#platform/base/errors.ts";
import { type Issue, sentencesWithPaths } from "#platform/base/issues.ts";
import { isObject, parseJson } from "#platform/base/json.ts";
import { clip, fold, oneLine, wordsOf } from "#platform/base/text.ts";
import { validate } from "#platform/base/validate.ts";
import { expectedSchema } from "./expected.ts";
import type { Expected } from "./schema.ts";

export interface WrittenCase extends PastedMail {
  name: string;
  expected: Expected;
}

export const MAX_CASE_FILE_BYTES = 20 * 1024 * 1024;
export const MOST_CASES = 5000;

/** Each field's names, in lower case with no accents or spaces. */
const FIELD_NAMES = {
  name: ["name", "id", "case", "nazev"],
  from: ["from", "sender", "od", "odesilatel"],
  subject: ["subject", "predmet"],
  text: ["text", "body", "message", "zprava"],
  category: ["category", "label", "intent", "kategorie"],
  also: ["also", "furtherrequests", "dalsipozadavky"],
  route: ["route", "vyrizuje"],
  outcome: ["outcome", "vysledek"],
  effects: ["effects"],
  asksFor: ["asksfor"],
  includes: ["includes", "obsahuje"],
  excludes: ["excludes", "neobsahuje"],
  tools: ["tools", "nastroje"],
  maxCalls: ["maxcalls"],
};

type Field = keyof typeof FIELD_NAMES;
/** `place` is how an error points at it. */
type Row = { place: string; cells: [column: string, value: unknown][] };

/** Reads JSON Lines, a JSON array, CSV or xlsx. `ignored` names the columns that mean nothing here. */
export async function readCases(
  bytes: Uint8Array,
  { name, encoding }: { name: string; encoding?: string | undefined },
) {
  if (bytes.length > MAX_CASE_FILE_BYTES) throw tooManyCases();
  const isJson =
    /\.(?:jsonl?|ndjson)$/i.test(name) || /^\W*\{\s*"/.test(Buffer.from(bytes.subarray(0, 100)).toString());
  const rows = isJson ? jsonRows(decode(bytes, encoding ?? "utf-8")) : await tableRows(bytes, encoding);
  if (rows.length > MOST_CASES) throw tooManyCases();
  if (rows.length === 0) throw badCase("The file", "It holds no cases");
  const columns = new Set(rows.flatMap(({ cells }) => cells.map(([column]) => column)));
  return { cases: rows.map(caseOf), ignored: [...columns].filter((column) => !fieldFor(column)) };
}

function jsonRows(text: string): Row[] {
  const parse = (json: string, place: string): unknown => {
    try {
      return parseJson(json);
    } catch (error) {
      if (isSortroomError(error)) throw error;
      throw badCase(
        place,
        `It is not JSON (${clip(messageOf(error), 120)}); JSON Lines has one whole object on each line`,
      );
    }
  };
  const rowOf = (value: unknown, place: string): Row => {
    if (!isObject(value)) throw badCase(place, "It is not a JSON object");
    return { place, cells: Object.entries(value) };
  };
  if (text.trimStart().startsWith("["))
    return [parse(text, "The file")].flat().map((value, at) => rowOf(value, `Case ${at + 1}`));
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() ? rowOf(parse(line.trim(), `Line ${at + 1}`), `Line ${at + 1}`) : []));
}

async function tableRows(bytes: Uint8Array, encoding: string | undefined): Promise<Row[]> {
  const { columns, rows } = await readTable(bytes, { encoding });
  return rows.map((row, at) => ({
    place: `Case ${at + 1}`,
    cells: columns.map(({ title }, column) => [title, row[column]]),
  }));
}

function fieldFor(column: string): Field | undefined {
  const key = wordsOf(column)
    .join("")
    .replace(/^(?:expected|ocekavan[ya])/, "");
  return (Object.keys(FIELD_NAMES) as Field[]).find((field) => FIELD_NAMES[field].includes(key));
}

function caseOf({ place, cells }: Row): WrittenCase {
  const given: Partial<Record<Field, unknown>> = {};
  for (const [column, value] of cells) {
    const field = fieldFor(column);
    if (!field || value === "") continue;
    // An id beside a name is harmless; two labels are not.
    if (field in given && field !== "name")
      throw badCase(place, `It gives "${field}" twice, the second time as "${column}"`);
    given[field] = value;
  }
  const textOf = (field: Field) => {
    const value = given[field] ?? "";
    if (typeof value === "object") throw badCase(place, `"${field}" must be text`);
    return String(value).replaceAll("\0", "").normalize().trim();
  };
  const listOf = (field: Field) => {
    if (Array.isArray(given[field]))
      return given[field].map((item) => (typeof item === "number" ? String(item) : item));
    if (!textOf(field)) return undefined;
    return textOf(field).split(/[|\n]/).map(oneLine).filter(Boolean);
  };
  const [from, subject, text] = [textOf("from"), textOf("subject"), textOf("text")];
  if (!subject && !text) throw badCase(place, 'It has no mail: give "text", "subject" or both');
  const category = oneLine(textOf("category"));
  // A table has no empty list, and its empty cell is not checked.
  const also = !Array.isArray(given.also) && fold(textOf("also")) === "none" ? [] : listOf("also");
  const expected = validate(expectedSchema, {
    category: given.category === null || fold(category) === "otherwise" ? null : category || undefined,
    also: also?.map((name) => (typeof name === "string" && fold(name) === "otherwise" ? null : name)),
    route: fold(textOf("route")) || undefined,
    outcome: fold(textOf("outcome")) || undefined,
    effects: given.effects,
    asksFor: textOf("asksFor") || undefined,
    includes: listOf("includes"),
    excludes: listOf("excludes"),
    tools: listOf("tools"),
    maxCalls: textOf("maxCalls") ? Number(textOf("maxCalls").normalize("NFKC").replace(/,0+$/, "")) : undefined,
  });
  if (expected.issues) throw badCase(place, sentencesWithPaths(expected.issues).replace(/\.$/, ""), expected.issues);
  return { name: clip(oneLine(textOf("name") || subject || text), 100), from, subject, text, expected: expected.data };
}

function badCase(place: string, detail: string, issues?: Issue[]): SortroomError {
  return new SortroomError("invalid", {
    code: "bad-case",
    message: `${place}: ${detail}.`,
    remedy:
      "A case has text, and may have from and subject; it expects a category, route, outcome, includes or excludes.",
    values: { place, details: `${detail}.` },
    issues,
  });
}

export function tooManyCases(): SortroomError {
  return new SortroomError("invalid", {
    code: "too-many-cases",
    message: `A set of cases may have ${MOST_CASES} cases and 20 MB at most.`,
    remedy: "Use a sample of them.",
    values: { most: MOST_CASES },
  });
}
