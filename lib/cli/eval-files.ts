import { readdir, readFile, stat } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { isSortroomError, messageOf, SortroomError } from "../base/errors.ts";
import type { Store } from "../db/store.ts";
import { keyOf } from "../flow/check-resources.ts";
import type { CompiledFlow } from "../flow/compile.ts";
import { documentText } from "../knowledge/document-text.ts";
import { saveDocument, titleOfFile } from "../knowledge/documents.ts";
import { addressesIn } from "../tables/cells.ts";
import { MAX_TABLE_BYTES, readTable } from "../tables/read-table.ts";
import { saveTable } from "../tables/save-table.ts";

export function readGiven(path: string): Promise<Buffer> {
  return naming(path, async () => {
    if ((await stat(path)).size > MAX_TABLE_BYTES) throw new Error("it is over the limit of 20 MB");
    return readFile(path);
  });
}

export async function loadKnowledge(store: Store, paths: string[]): Promise<void> {
  for (const path of paths) {
    const isFolder = (await naming(path, () => stat(path))).isDirectory();
    const entries = isFolder ? await readdir(path, { recursive: true, withFileTypes: true }) : [];
    const inside = entries.filter(
      (entry) => entry.isFile() && /^[^.].*\.(?:md|markdown|txt|html?|pdf)$/i.test(entry.name),
    );
    if (isFolder && inside.length === 0) throw unreadable(path, "it holds no Markdown, text, HTML or PDF file");
    for (const file of isFolder ? inside.map((entry) => join(entry.parentPath, entry.name)).sort() : [path]) {
      const [name, bytes] = [basename(file), await readGiven(file)];
      const text = await naming(file, () => documentText({ name, type: "", bytes }));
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
    throw new SortroomError("invalid", {
      code: "eval-needs-table",
      message: `The step "${step}" looks in the table "${needed}".`,
      remedy: `Give it with --table, as a file named "${needed}.csv".`,
    });
  }
  for (const [at, path] of paths.entries()) {
    const bytes = await readGiven(path);
    await naming(path, async () => {
      const table = await readTable(bytes);
      const owner = table.columns.find((_, column) =>
        table.rows.some((row) => addressesIn(row[column] ?? "").length > 0),
      );
      await saveTable(
        store,
        { name: names[at] ?? "", addressColumn: owner?.key ?? null, options: {}, source: null },
        table,
      );
    });
  }
}

function naming<Result>(path: string, read: () => Promise<Result>): Promise<Result> {
  return read().catch((error) => {
    if (!isSortroomError(error)) throw unreadable(path, messageOf(error));
    throw new SortroomError("invalid", { ...error.problem, message: `${path}: ${error.problem.message}` });
  });
}

function unreadable(path: string, cause: string): SortroomError {
  return new SortroomError("invalid", {
    code: "unreadable-file",
    message: `${path} cannot be read (${cause}).`,
    remedy: "Check the path.",
  });
}
