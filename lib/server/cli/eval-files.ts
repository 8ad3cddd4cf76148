import { readdir, readFile, stat } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { keyOf } from "#engine/flow/check-resources.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { readCases } from "#features/evals/read-cases.ts";
import { documentText } from "#features/knowledge/document-text.ts";
import { saveDocument, titleOfFile } from "#features/knowledge/documents.ts";
import { addressesIn } from "#features/tables/cells.ts";
import { packTable } from "#features/tables/pack-table.ts";
import { MAX_TABLE_BYTES, readTable } from "#features/tables/read-table.ts";
import { saveTable } from "#features/tables/save-table.ts";
import { invalid, isSortroomError, messageOf } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";

export function readGiven(path: string): Promise<Buffer> {
  return naming(path, async () => {
    if ((await stat(path)).size > MAX_TABLE_BYTES) throw new Error("it is over the limit of 20 MB");
    return readFile(path);
  });
}

export async function readCaseFile(path: string, encoding: string | undefined) {
  const bytes = await readGiven(path);
  const recode = "Save it as UTF-8, or name its encoding, as in --encoding windows-1250 or --encoding utf-16le.";
  return naming(path, () => readCases(bytes, { name: basename(path), encoding }), recode);
}

export async function loadKnowledge(store: Store, paths: string[]): Promise<void> {
  for (const path of paths) {
    const isFolder = (await naming(path, () => stat(path))).isDirectory();
    const entries = isFolder ? await readdir(path, { recursive: true, withFileTypes: true }) : [];
    const inside = entries.filter(
      (entry) => entry.isFile() && /^[^.].*\.(?:md|markdown|txt|html?|docx|pdf)$/i.test(entry.name),
    );
    if (isFolder && inside.length === 0) throw unreadable(path, "it holds no Markdown, text, HTML, Word or PDF file");
    for (const file of isFolder ? inside.map((entry) => join(entry.parentPath, entry.name)).sort() : [path]) {
      const [name, bytes] = [basename(file), await readGiven(file)];
      const { text } = await naming(file, () => documentText({ name, type: "", bytes }));
      await saveDocument(store, { title: titleOfFile(name), text }, { kind: "token", id: "eval", name: "eval" });
    }
  }
}

/** A table's first column of e-mail addresses says whose each row is. A table without one is public. */
export async function loadTables(store: Store, paths: string[], flow: CompiledFlow): Promise<void> {
  const names = paths.map((path) => basename(path, extname(path)));
  for (const [step, { kind, settings }] of flow.steps) {
    const needed = kind.needs?.(settings).table?.name;
    if (needed === undefined || names.some((name) => keyOf(name) === keyOf(needed))) continue;
    throw invalid(
      "eval-needs-table",
      `The step "${step}" looks in the table "${needed}".`,
      `Give it with --table, as a file named "${needed}.csv".`,
    );
  }
  for (const [at, path] of paths.entries()) {
    const bytes = await readGiven(path);
    await naming(path, async () => {
      const table = await readTable(bytes);
      const owner = table.columns.find((_, column) =>
        table.rows.some((row) => addressesIn(row[column] ?? "").length > 0),
      );
      const addressColumn = owner?.key ?? null;
      const description = { name: names[at] ?? "", addressColumn, options: {}, source: null };
      await saveTable(store, description, packTable(table, addressColumn));
    });
  }
}

/** Puts the file's path in an error, and a command line's remedy in place of a page's. */
function naming<Result>(path: string, read: () => Promise<Result>, recode = "Save it as UTF-8."): Promise<Result> {
  return read().catch((error) => {
    if (!isSortroomError(error)) throw unreadable(path, messageOf(error));
    const { code, message, remedy } = error.problem;
    throw invalid(code, `${path}: ${message}`, code.endsWith("-encoding") ? recode : remedy);
  });
}

function unreadable(path: string, cause: string) {
  return invalid("unreadable-file", `${path} cannot be read (${cause}).`, "Check the path.");
}
