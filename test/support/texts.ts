import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { formOf } from "#engine/steps/form.ts";
import { STEP_KINDS } from "#engine/steps/kinds.ts";
import { catalogueOf, translated } from "#platform/base/languages.ts";
import { OPERATIONS } from "#server/operations/perform.ts";

const ROOT = join(import.meta.dirname, "../..");

export const sources = globSync("{lib,app}/**/*.{ts,tsx}", { cwd: ROOT }).map((path) => ({
  path,
  text: readFileSync(join(ROOT, path), "utf8"),
}));

export const found = (text, pattern) => [...text.matchAll(pattern)].flatMap((match) => match.slice(1).filter(Boolean));

export const STRING = String.raw`("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`;

export const flat = (texts, path = []) =>
  typeof texts === "string"
    ? [[path.join("."), texts]]
    : Object.entries(texts).flatMap(([key, inner]) => flat(inner, [...path, key]));

export const sections = sources.flatMap(({ path, text }) =>
  [...text.matchAll(/(?:defineMessages|messagesHook)\("([^"]+)", (\{.*?\})\);/gs)].map(([, name, literal]) => {
    return { name, path, english: runInNewContext(`(${literal})`) };
  }),
);

const phrasesOfForm = (fields = []) =>
  fields.flatMap(({ label, help, options = {}, headings = {}, item, fields: inner }) => [
    ...[label.key ?? label, help, item?.label, ...Object.values(options), ...Object.values(headings)],
    ...phrasesOfForm(inner),
  ]);

export const phrases = [
  ...sources
    .flatMap(({ text }) => found(text, new RegExp(String.raw`\b(?:phrase|say)\(\s*${STRING}`, "g")))
    .map((literal) => runInNewContext(literal)),
  ...STEP_KINDS.flatMap((kind) => [kind.title, kind.description, ...phrasesOfForm(formOf(kind))]),
  ...[...OPERATIONS.values()].map(({ title }) => title),
].filter((text) => typeof text === "string");

/** Every text of the screens, as its English and its wording in `locale`. */
export async function textsIn(locale) {
  const catalogue = await catalogueOf(locale);
  const ofScreens = sections.flatMap(({ name, english }) => {
    const own = flat(translated({ section: name, en: english }, catalogue));
    return flat(english).map(([, text], at) => [text, own[at][1]]);
  });
  return [...ofScreens, ...phrases.map((english) => [english, catalogue.phrases?.[english] ?? english])];
}
