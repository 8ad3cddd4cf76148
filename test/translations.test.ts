import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as operations from "#server/operations/all-operations.ts";
import { actions } from "../app/(app)/settings/audit/actions.ts";
import czech from "../messages/cs.json" with { type: "json" };

const CZECH = czech.problems;
const ROOT = join(import.meta.dirname, "..");
/** What only a terminal, a script or an assistant reads. */
const FOLDERS_WITHOUT_PAGES = /^lib\/(server\/(cli|mcp)|features\/assistants\/operations\/(problems|ration|replies))/;
const NEVER_ON_A_PAGE = [
  ...["already-running", "bad-variable", "cannot-listen", "database-unreachable", "flow-without-mailbox", "newer-data"],
  ...["backup-unreadable", "restore-over-data", "bad-json", "bad-token", "no-account"],
  // These are written like a problem's code, but are none.
  ...["custom", "mark-sent", "www-authenticate"],
];

const sources = globSync("{lib,app}/**/*.{ts,tsx}", { cwd: ROOT }).map((path) => ({
  path,
  text: readFileSync(join(ROOT, path), "utf8"),
}));

/** The ways in which the source names a problem: as its `code`, before its message, and as a key in a table of them. */
const NAMINGS = [
  /\bcode: (?:[^\n,"]*\? )?"([a-z][a-z0-9-]+)"(?: : "([a-z][a-z0-9-]+)")?/g,
  /\w\(\s*"([a-z]+(?:-[a-z0-9]+)+)",\s*["`'](?:[A-Z]|\$\{)/g,
];
const TABLE_KEY = /^ {2}"?([a-z][a-z0-9-]+)"?: [[({]/gm;
/** Codes that are put together at run time. */
const COMPOSED = {
  "agent-out-of-*": ["steps", "tokens", "seconds", "dollars"].map((unit) => `agent-out-of-${unit}`),
  "*-budget-spent": ["daily-budget-spent", "monthly-budget-spent"],
};

const found = (text, pattern) => [...text.matchAll(pattern)].flatMap((match) => match.slice(1).filter(Boolean));

test("every problem that a page can show has Czech text", () => {
  const codes = sources
    .filter(({ path, text }) => !FOLDERS_WITHOUT_PAGES.test(path) && /remedy|SortroomError|\bconflict\(/.test(text))
    .flatMap(({ path, text }) =>
      [
        ...NAMINGS.flatMap((pattern) => found(text, pattern)),
        ...(path.endsWith("/problems.ts") ? found(text, TABLE_KEY) : []),
        ...found(text, /\bcode: `([^`]+)`/g).flatMap(
          (template) => COMPOSED[template.replace(/\$\{\w+\}/, "*")] ?? template,
        ),
      ].map((code) => ({ code, path })),
    );
  // A text whose code is not found is either dead, or shows a way of naming that this test does not know.
  expect(Object.keys(CZECH).filter((known) => !codes.some(({ code }) => code === known))).toEqual([]);
  const missing = codes.filter(({ code }) => !CZECH[code] && !NEVER_ON_A_PAGE.includes(code));
  expect(missing.map(({ code, path }) => `${code} in ${path}`)).toEqual([]);
});

test("everything that goes into the audit log has a name in both languages", () => {
  const audited = [
    ...Object.entries(operations).flatMap(([name, { audit }]) => (audit ? name : [])),
    ...sources.flatMap(({ text }) => found(text, /await recordInAudit\([^"\n]*, "(\w+)"/g)),
  ];
  expect(audited).toEqual(expect.arrayContaining(["approveDraft", "signIn"]));
  expect(audited.filter((name) => !actions.en[name] || !actions.cs[name])).toEqual([]);
});
