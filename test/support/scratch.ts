import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** An empty folder, removed when the test ends, or by `afterAll` if that is given. */
export function scratchFolder(whenDone = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "sortroom-"));
  whenDone(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Returns a function that writes a file into the folder and gives its path. */
export function writingInto(folder) {
  return (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}
