import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { deriveAnswers } from "../scripts/answers/derive.js";
import { scratchFolder } from "./support/scratch.ts";

/** What the build makes of a project whose operations are `source`. */
function derived(source) {
  const root = scratchFolder();
  const files = {
    "tsconfig.json": JSON.stringify({ compilerOptions: { strict: true, lib: ["es2015"], types: [] } }),
    "lib/platform/base/errors.ts": "export interface Problem { code: string }",
    "lib/server/operations/all-operations.ts": `import "../../platform/base/errors.ts";
      declare function giving<Output>(): { route: "GET /"; run(): Promise<Output> };
      ${source}`,
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return deriveAnswers(root);
}

test("a type is described as the JSON that it becomes", () => {
  const { answers, schemas } = derived(`
    interface Part {
      /** In grams. */
      weight: number | null;
      state: "new" | "used";
      note: string | undefined;
      spare?: true;
      parts: Part[];
    }
    export const listParts = giving<Record<string, [Part, boolean]>>();
    export const dropPart = giving<void>();
    export const exportParts = giving<{ download: { type: "text/csv" } }>();
    export const forPages = { route: undefined, run: async (): Promise<unknown> => 1 };`);
  const part = { $ref: "#/components/schemas/Part" };
  const pair = { type: "array", prefixItems: [part, { type: "boolean" }], items: false, minItems: 2 };
  expect(answers).toEqual({
    listParts: { json: { type: "object", additionalProperties: pair } },
    dropPart: { json: { type: "null" } },
    exportParts: { file: "text/csv" },
  });
  expect(schemas.Part).toEqual({
    type: "object",
    properties: {
      weight: { type: ["number", "null"], description: "In grams." },
      state: { type: "string", enum: ["new", "used"] },
      note: { type: "string" },
      spare: { type: "boolean", const: true },
      parts: { type: "array", items: part },
    },
    required: ["weight", "state", "parts"],
  });
});

test.each(["unknown", "{}", "{ items: any[] }", "{ seen: Map<string, number> }"])(
  "a public route that answers %s stops the build",
  (type) => expect(() => derived(`export const readVague = giving<${type}>();`)).toThrow(/answer .*readVague/),
);
