import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { packagePath } from "#platform/base/config.ts";
import { LOCALES, type Locale } from "#platform/base/languages.ts";
import { toHtml } from "./markdown.ts";

const FILE_TYPES: Record<string, string> = { ".png": "image/png", ".json": "application/json" };
const TRANSLATION = new RegExp(`^guide/(${LOCALES.join("|")})/`);

interface Entry {
  address: string;
  title: string;
}

export interface ManualPage extends Entry {
  /** English where the page has no translation. */
  language: Locale;
  html: string;
  guide: Entry[];
  reference: Entry[];
}

/** The page of docs/ that has this address, such as `/help/guide/3-inbox`, for a reader of `locale`. */
export function manualPage(address: string, locale: Locale): ManualPage | undefined {
  const files = manualFiles();
  const pages = files.filter((file) => file.endsWith(".md") && !TRANSLATION.test(file));
  const english = pages.find((page) => addressOf(page) === address);
  if (!english) return undefined;
  const inLocale = (page: string) =>
    files.find((file) => file === page.replace(/^guide\//, `guide/${locale}/`)) ?? page;
  const entryOf = (page: string) => ({ address: addressOf(page), title: titleOf(inLocale(page)) });
  const under = (folder: string) => pages.filter((page) => posix.dirname(page) === folder).map(entryOf);
  const shown = inLocale(english);
  return {
    ...entryOf(english),
    language: shown === english ? "en" : locale,
    html: rendered(shown, files),
    guide: under("guide"),
    reference: [...under("reference").sort((a, b) => a.title.localeCompare(b.title)), ...under(".")],
  };
}

/** A picture or a schema that the pages link to. */
export function manualFile(address: string): { type: string; bytes: Buffer } | undefined {
  const type = FILE_TYPES[posix.extname(address)];
  const file = type && manualFiles().find((file) => addressOf(file) === address);
  return type && file ? { type, bytes: read(file) } : undefined;
}

/** An address is only ever compared with this list, and never made into a path. */
function manualFiles(): string[] {
  return readdirSync(packagePath("docs"), { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll(sep, "/"))
    .sort();
}

function rendered(page: string, files: string[]): string {
  const fileAt = (link: string) => files.find((file) => file === posix.join(posix.dirname(page), link));
  return toHtml(read(page).toString(), {
    addressOf(link) {
      if (/^(https?:|#)/.test(link)) return link;
      const [path = "", anchor] = link.split("#");
      const file = fileAt(path);
      // A link to a folder leads to its first page.
      const target = files.find((inner) => inner.startsWith(`${file}/`) && inner.endsWith(".md")) ?? file;
      return target && addressOf(target) + (anchor ? `#${anchor}` : "");
    },
    sizeOf(link) {
      const file = fileAt(link);
      if (!file?.endsWith(".png")) return undefined;
      // A PNG's header has its size, and the pictures are taken at twice the page's.
      const png = read(file);
      return { width: Math.round(png.readUInt32BE(16) / 2), height: Math.round(png.readUInt32BE(20) / 2) };
    },
  });
}

const read = (file: string) => readFileSync(packagePath("docs", file));

const titleOf = (page: string) => String(read(page)).match(/^# (.+)/m)?.[1] ?? page;

/** A translation has its original's address, so a link leads everybody to their own language. */
const addressOf = (file: string) => `/help/${file.replace(TRANSLATION, "guide/").replace(/\.md$/, "")}`;
