import { globSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "@formatjs/icu-messageformat-parser";
import { describe, expect, test } from "vitest";
import { catalogueOf, LOCALES } from "#platform/base/languages.ts";
import { OPERATIONS } from "#server/operations/perform.ts";
import { flat, found, phrases, STRING, sections, sources } from "./support/texts.ts";

const ROOT = join(import.meta.dirname, "..");
/** What only a terminal, a script or an assistant reads. */
const FOLDERS_WITHOUT_PAGES = /^lib\/(server\/(cli|mcp)|features\/assistants\/operations\/(problems|ration|replies))/;
const NEVER_ON_A_PAGE = [
  ...["already-running", "bad-variable", "cannot-listen", "database-unreachable", "flow-without-mailbox", "newer-data"],
  ...["backup-unreadable", "backup-as-database", "restore-over-data", "bad-json", "bad-token", "no-account"],
  // These are written like a problem's code, but are none.
  ...["custom", "mark-sent", "www-authenticate"],
];

/** The ways in which the source names a problem: as its `code`, before its message, and as a key in a table of them. */
const NAMINGS = [
  /\b(?:invalid|unauthenticated|forbidden|missing|conflict|overLimit|unavailable)\(\s*"([a-z][a-z0-9-]+)",/g,
  /\bcode: (?:[^\n,"]*\? )?"([a-z][a-z0-9-]+)"(?: : "([a-z][a-z0-9-]+)")?/g,
  /\w\(\s*"([a-z]+(?:-[a-z0-9]+)+)",\s*["`'](?:[A-Z]|\$\{)/g,
];
const TABLE_KEY = /^ {2}"?([a-z][a-z0-9-]+)"?: [[({]/gm;
/** Codes that are put together at run time. */
const COMPOSED = {
  "agent-out-of-*": ["steps", "tokens", "seconds", "dollars"].map((unit) => `agent-out-of-${unit}`),
  "*-budget-spent": ["daily-budget-spent", "monthly-budget-spent"],
};

/** The names of a message's arguments and tags. It throws if the message is not ICU. */
function argumentsOf(message) {
  const within = (parts) =>
    parts.flatMap(({ type, value, options = {}, children = [] }) => [
      ...(type > 0 && value ? [value] : []),
      ...within([...children, ...Object.values(options).flatMap((option) => option.value)]),
    ]);
  return [...new Set(within(parse(message)))].sort();
}

const problems = sources
  .filter(({ path, text }) => !FOLDERS_WITHOUT_PAGES.test(path) && /remedy|SortroomError|\/errors\.ts/.test(text))
  .flatMap(({ path, text }) =>
    [
      ...NAMINGS.flatMap((pattern) => found(text, pattern)),
      ...(path.endsWith("/problems.ts") ? found(text, TABLE_KEY) : []),
      ...found(text, /\bcode: `([^`]+)`/g).flatMap(
        (template) => COMPOSED[template.replace(/\$\{\w+\}/, "*")] ?? template,
      ),
    ].map((code) => ({ code, path, text })),
  );

test("every catalogue is in the list of languages, and no two sections share a name", () => {
  const files = globSync("messages/*", { cwd: ROOT }).map((path) => basename(path, ".json"));
  expect(["en", ...files].sort()).toEqual(LOCALES.toSorted());
  expect(new Set(sections.map(({ name }) => name)).size).toBe(sections.length);
});

test("every message of a screen is used", () => {
  const pages = sources.filter(({ path }) => path.startsWith("app"));
  const unused = sections
    // The audit log looks its words up by what an entry holds.
    .filter(({ name, path }) => path.startsWith("app") && !name.startsWith("audit/"))
    .flatMap(({ name, path, english }) => {
      const imports = (page) =>
        found(page.text, /from "([.@][^"]+)"/g).some(
          (to) => join(to[0] === "@" ? "" : dirname(page.path), to.replace("@/", "")) === path,
        );
      const users = pages.filter((page) => name === "common" || page.path === path || imports(page));
      const text = users.map((page) => page.text).join();
      // A key is either written out, or put together, as in `kind.${kind}`.
      const composed = found(text, /\(\s*`((?:[\w.-]|\$\{[^}]+\})+)`/g).filter((key) => /\.\$\{|\}\./.test(key));
      const patterns = composed.map((key) => new RegExp(`^${key.replace(/\$\{[^}]+\}/g, ".+")}$`));
      // A plain key may also be a value of the program, as in `t(change.type)`.
      const isValue = (key) => /\bt\([a-z][\w.]*\)/.test(text) && sources.some((one) => one.text.includes(`"${key}"`));
      return flat(english)
        .filter(
          ([key]) => !isValue(key) && !text.includes(`"${key}"`) && !patterns.some((pattern) => pattern.test(key)),
        )
        .map(([key]) => `${key} in ${path}`);
    });
  expect(unused).toEqual([]);
});

test("no text says rung or ladder, where it can say who or what answered", async () => {
  const JARGON = /\b(rungs?|ladders?)\b|příč(k|ek|ce)|žebří/i;
  const catalogues = await Promise.all(LOCALES.filter((locale) => locale !== "en").map(catalogueOf));
  const texts = [
    ...[...sections.map(({ english }) => english), ...catalogues]
      .flatMap((catalogue) => flat(catalogue))
      .map(([, text]) => text),
    ...phrases,
    // A problem's English is written where it arises.
    ...[...new Set(problems.map(({ text }) => text))]
      .flatMap((text) => found(text, /["`]([A-Z][^"`\n]* [^"`\n]*\.)["`]/g))
      .map((text) => text.replace(/\$\{[^}]*\}/g, "")),
  ];
  expect(texts).toEqual(expect.arrayContaining(["Insights", "Přehledy", "A person reopened it."]));
  // An argument keeps its name.
  expect(texts.filter((text) => JARGON.test(text.replace(/\{\w+[,}]/g, "")))).toEqual([]);
});

test("everything that goes into the audit log has a name", () => {
  const audited = [
    ...[...OPERATIONS].flatMap(([name, { audit }]) => (audit ? name : [])),
    ...sources.flatMap(({ text }) => found(text, /await recordInAudit\([^"\n]*, "(\w+)"/g)),
  ];
  expect(audited).toEqual(expect.arrayContaining(["approveDraft", "signIn"]));
  const { english: actions } = sections.find(({ name }) => name === "audit/actions");
  expect(audited.filter((name) => !actions[name] && !OPERATIONS.get(name)?.title)).toEqual([]);
});

describe.each(LOCALES.filter((locale) => locale !== "en"))("messages/%s.json", async (locale) => {
  const { problems: ownProblems, issues, phrases: ownPhrases, ...screens } = await catalogueOf(locale);
  const shapeOf = (texts) => Object.fromEntries(flat(texts).map(([key, text]) => [key, argumentsOf(text).join()]));

  test("has the messages that English has, with the same arguments", () => {
    expect(shapeOf(screens)).toEqual(shapeOf(Object.fromEntries(sections.map(({ name, english }) => [name, english]))));
  });

  test("has every issue, with the same arguments", () => {
    const { text } = sources.find(({ path }) => path.endsWith("base/issues.ts"));
    const english = [...text.matchAll(/^ {2}"?([a-z-]+)"?: \((?:\{ (.*) \})?\) =>/gm)];
    expect(shapeOf(issues)).toEqual(Object.fromEntries(english.map(([, code, values = ""]) => [code, values])));
  });

  test("has every problem that a page can show, with no argument that its source lacks", () => {
    // A text whose code is not found is either dead, or shows a way of naming that this test does not know.
    expect(Object.keys(ownProblems).filter((known) => !problems.some(({ code }) => code === known))).toEqual([]);
    const missing = problems.filter(({ code }) => !ownProblems[code] && !NEVER_ON_A_PAGE.includes(code));
    expect(missing.map(({ code, path }) => `${code} in ${path}`)).toEqual([]);
    const unknown = Object.entries(ownProblems).flatMap(([code, text]) =>
      argumentsOf(text)
        .filter((name) => name !== "details")
        .filter((name) => !problems.some((one) => one.code === code && new RegExp(`\\b${name}\\b`).test(one.text)))
        .map((name) => `${name} in ${code}`),
    );
    expect(unknown).toEqual([]);
  });

  test("has every phrase and no other, with the same arguments", () => {
    expect(phrases.filter((english) => !ownPhrases[english])).toEqual([]);
    const literals = sources.flatMap(({ text }) => found(text, new RegExp(STRING, "g")));
    const written = new Set([...phrases, ...literals.map((literal) => literal.slice(1, -1))]);
    expect(Object.keys(ownPhrases).filter((english) => !written.has(english))).toEqual([]);
    const slots = (english) => [...new Set(found(english, /\{(\w+)\}/g))].sort();
    const differing = Object.entries(ownPhrases).filter(
      ([english, text]) =>
        slots(english).join() !== (slots(english).length > 0 ? argumentsOf(text) : slots(text)).join(),
    );
    expect(differing).toEqual([]);
  });
});
