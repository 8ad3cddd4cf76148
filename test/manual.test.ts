import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { marked } from "marked";
import { describe, expect, test } from "vitest";
import { manualFile, manualPage } from "#features/manual/manual.ts";
import { toHtml } from "#features/manual/markdown.ts";
import { LOCALES } from "#platform/base/languages.ts";
import { found, sources, textsIn } from "./support/texts.ts";

const ROOT = join(import.meta.dirname, "..");
const PAGES = globSync(["README.md", "CHANGELOG.md", "docs/**/*.md"], { cwd: ROOT });
const NOWHERE = { addressOf: () => undefined, sizeOf: () => undefined };

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const guideIn = (locale) => globSync(`docs/guide/${locale === "en" ? "" : `${locale}/`}*.md`, { cwd: ROOT }).sort();

function tokensIn(page, ...types) {
  const tokens = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void (types.includes(token.type) && tokens.push(token)));
  return tokens;
}

test("every link, anchor and picture in the README and the docs leads somewhere", () => {
  const anchors = new Map(PAGES.map((page) => [page, found(toHtml(read(page), NOWHERE), /<h\d id="([^"]+)"/g)]));
  const links = PAGES.flatMap((page) =>
    tokensIn(page, "link", "image")
      .filter(({ href }) => !/^(https?|mailto):/.test(href))
      .map(({ href }) => ({ page, href })),
  );
  const broken = links.filter(({ page, href }) => {
    const [path, anchor] = href.split("#");
    const file = path ? join(dirname(page), path) : page;
    return anchor ? !anchors.get(file)?.includes(anchor) : !existsSync(join(ROOT, file));
  });
  expect(links).toContainEqual({ page: "docs/guide/1-start.md", href: "../reference/mailboxes.md#oauth" });
  expect(broken).toEqual([]);
});

test("every picture is shown and described, and together they stay small", () => {
  const shown = PAGES.flatMap((page) => tokensIn(page, "image").map((image) => ({ page, ...image })));
  const pictures = globSync("docs/**/*.png", { cwd: ROOT });
  expect(new Set(shown.map(({ page, href }) => join(dirname(page), href)))).toEqual(new Set(pictures));
  expect(shown.filter(({ text }) => !text)).toEqual([]);
  expect(pictures.reduce((sum, path) => sum + statSync(join(ROOT, path)).size, 0)).toBeLessThan(2e6);
});

test("every link from a screen names a page of the manual", () => {
  const links = sources.flatMap(({ text }) => found(text, /\bhelp="((?:guide|reference)\/[^"]+)"/g));
  const broken = [...new Set(links)].filter((link) => {
    const [page, anchor] = link.split("#");
    const holds = (shown) => shown && (!anchor || shown.html.includes(` id="${anchor}"`));
    return !LOCALES.every((locale) => holds(manualPage(`/help/${page}`, locale)));
  });
  expect(links).toContain("guide/3-inbox");
  expect(broken).toEqual([]);
});

describe.each(LOCALES)("the guide in %s", (locale) => {
  test("has the pages, sections, pictures and links that English has", () => {
    const shapeOf = (page) => ({
      name: basename(page),
      headings: tokensIn(page, "heading").length,
      links: tokensIn(page, "link", "image").map(({ href }) => basename(href)),
    });
    expect(guideIn(locale)).toHaveLength(6);
    expect(guideIn(locale).map(shapeOf)).toEqual(guideIn("en").map(shapeOf));
  });

  test("has in bold only what the screens say", async () => {
    // A label that ends in a count is named without it.
    const labels = new Set((await textsIn(locale)).map(([, text]) => text.replace(/ \(?\{count.*/, "")));
    const bold = guideIn(locale).flatMap((page) => tokensIn(page, "strong").map(({ text }) => text));
    expect(bold.length).toBeGreaterThan(0);
    expect(bold.filter((text) => !labels.has(text))).toEqual([]);
  });
});

describe("the manual in the app", () => {
  test("has the guide in the reader's language, with its pictures and its links into the English reference", () => {
    const page = manualPage("/help/guide/1-start", "cs");
    expect(page).toMatchObject({ language: "cs", title: "Spuštění a připojení" });
    expect(page.guide[2]).toEqual({ address: "/help/guide/3-inbox", title: "Běžný den s poštou" });
    expect(found(page.html, /href="([^"]+)"/g)).toEqual(
      expect.arrayContaining(["/help/guide/2-history", "/help/reference/mailboxes#oauth"]),
    );
    const [picture] = found(page.html, /<img src="([^"]+)"/g);
    expect(manualFile(picture).bytes.equals(readFileSync(join(ROOT, "docs/guide/pictures/cs/connect.png")))).toBe(true);
    expect(manualPage("/help/reference/mailboxes", "cs")).toMatchObject({ language: "en", title: "Mailboxes" });
  });

  test.each([
    "/help/../README",
    "/help/guide/../../README",
    "/help/../package.json",
    "/help/..%2Fpackage.json",
    "/help/..\\package.json",
    `/help/${ROOT}/package.json`,
    "/help/guide/pictures",
    "/help/guide/1-start\0",
  ])("serves nothing at %j", (address) => {
    expect([manualPage(address, "en"), manualFile(address)]).toEqual([undefined, undefined]);
  });

  test("shows HTML as text, and a link that leads nowhere as its words", () => {
    expect(toHtml("<script>alert(1)</script>", NOWHERE)).not.toContain("<script");
    expect(toHtml("Type <b>this</b> [here](javascript:alert(1))", NOWHERE)).toBe(
      "<p>Type &#60;b&#62;this&#60;/b&#62; here</p>\n",
    );
  });

  test("names headings as GitHub does", () => {
    const html = toHtml("# A run's `time-line`, too\n## Co žádají?\n## Co žádají", NOWHERE);
    expect(found(html, /id="([^"]+)"/g)).toEqual(["a-runs-time-line-too", "co-žádají", "co-žádají-1"]);
  });
});
