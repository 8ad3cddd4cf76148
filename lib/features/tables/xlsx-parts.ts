import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { unzipSync } from "fflate";
import { Parser } from "htmlparser2";
import { tableError } from "./problems.ts";

const MOST_UNPACKED_BYTES = 150 * 1024 * 1024;
const BYTES_AT_ONCE = 256 * 1024;

type Attributes = Record<string, string | undefined>;

interface Visitor {
  open?(name: string, attributes: Attributes): void;
  /** `text` is that of the values and text runs since the last string or cell began. */
  close?(name: string, text: string): void;
}

export interface Workbook {
  sheets: { name: string; path: string; hidden: boolean }[];
  strings: string[];
  /** Each cell style's number format: its code, or the id of a built-in one. */
  formats: (string | number)[];
  from1904: boolean;
}

/** All of a workbook that its sheets refer to. */
export async function readWorkbook(file: Uint8Array): Promise<Workbook> {
  const main = partNames(file).find((name) => /^[^/]*\/?workbook\d*\.xml$/.test(name));
  if (!main) throw tableError("table-not-a-table");
  const folder = posix.dirname(main);
  const links: (Attributes & { path: string })[] = [];
  await visit(file, posix.join(folder, "_rels", `${posix.basename(main)}.rels`), {
    open: (_name, link) => links.push({ ...link, path: posix.resolve("/", folder, link.Target ?? "").slice(1) }),
  });
  const partOf = (type: string) => links.find(({ Type }) => Type?.endsWith(`/${type}`))?.path;
  const workbook: Workbook = {
    sheets: [],
    strings: [],
    formats: await readFormats(file, partOf("styles")),
    from1904: false,
  };
  await visit(file, main, {
    open(name, attributes) {
      if (name === "workbookPr") workbook.from1904 ||= /^(?:1|true)$/.test(attributes.date1904 ?? "");
      if (name !== "sheet") return;
      const [, id] = Object.entries(attributes).find(([key]) => key.endsWith(":id")) ?? [];
      const link = links.find(({ Id, Type }) => Id === id && Type?.endsWith("/worksheet"));
      const hidden = /hidden/i.test(attributes.state ?? "");
      if (link) workbook.sheets.push({ name: attributes.name ?? "", path: link.path, hidden });
    },
  });
  await visit(file, partOf("sharedStrings"), { close: (name, text) => name === "si" && workbook.strings.push(text) });
  return workbook;
}

async function readFormats(file: Uint8Array, path: string | undefined): Promise<Workbook["formats"]> {
  const codes = new Map<number, string | undefined>();
  const ids: number[] = [];
  let section = "";
  await visit(file, path, {
    open(name, { numFmtId = "0", formatCode }) {
      if (/^(?:numFmts|cellStyleXfs|cellXfs|dxfs)$/.test(name)) section = name;
      if (section === "numFmts" && name === "numFmt") codes.set(Number(numFmtId), formatCode);
      if (section === "cellXfs" && name === "xf") ids.push(Number(numFmtId));
    },
  });
  return ids.map((id) => codes.get(id) ?? id);
}

function partNames(file: Uint8Array): string[] {
  const names: string[] = [];
  let unpacked = 0;
  unzipSync(file, {
    filter({ name, originalSize }) {
      names.push(name);
      unpacked += originalSize;
      return false;
    },
  });
  if (unpacked > MOST_UNPACKED_BYTES) throw tableError("table-too-large", { limit: "150 MB unpacked" });
  return names;
}

/** Walks one XML part of the file, pausing now and then so that mail and pages go on. */
export async function visit(file: Uint8Array, path: string | undefined, { open, close }: Visitor): Promise<void> {
  const [bytes = new Uint8Array()] = Object.values(unzipSync(file, { filter: ({ name }) => name === path }));
  const local = (name: string) => name.slice(name.indexOf(":") + 1);
  let [text, inText, inPronunciation] = ["", false, false];
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        const name = local(tag);
        if (name === "c" || name === "si") text = "";
        inPronunciation ||= name === "rPh";
        inText = (name === "v" || name === "t") && !inPronunciation;
        open?.(name, attributes);
      },
      ontext(piece) {
        if (inText) text += piece;
      },
      onclosetag(tag) {
        const name = local(tag);
        inText = false;
        inPronunciation &&= name !== "rPh";
        close?.(name, text);
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for (let start = 0; start < bytes.length; start += BYTES_AT_ONCE) {
    parser.write(decoder.decode(bytes.subarray(start, start + BYTES_AT_ONCE), { stream: true }));
    await setImmediate();
  }
  parser.end();
}
