// In JavaScript, as the rest of the build is: Node 22.12 cannot run TypeScript.
import { join } from "node:path";
import { API, TypeFlags } from "typescript/sync";
import { withComponents } from "./components.js";
import { namesIn } from "./names.js";
import { schemaWriter } from "./schemas.js";

/** Asks the compiler what each operation that has a `route` returns. `Answers` in openapi.ts is the result's type. */
export function deriveAnswers(root) {
  const api = new API({ cwd: root });
  try {
    const entry = join(root, "lib/server/operations/all-operations.ts");
    const program = api.createProgram([entry], api.parseConfigFile(join(root, "tsconfig.json")).options);
    const { checker } = program.getProject();
    const exportsOf = (file) => checker.getExportsOfModule(checker.getSymbolOfSourceFile(file));
    const fieldOf = (type, name) => checker.getTypeOfPropertyOfType(type, name);
    const { schemaOf, shapes } = schemaWriter(checker, namesIn(program));

    const answers = {};
    for (const symbol of exportsOf(entry).toSorted((one, other) => (one.name < other.name ? -1 : 1))) {
      const operation = checker.getTypeOfSymbol(symbol);
      const route = fieldOf(operation, "route");
      if (!route || route.flags & TypeFlags.Undefined) continue;
      const [run] = fieldOf(operation, "run").getCallSignatures();
      const output = checker.getAwaitedType(checker.getReturnTypeOfSignature(run));
      if (output.flags & TypeFlags.Unknown) throw new Error(`The answer of ${symbol.name} needs a type.`);
      const file = fieldOf(output, "download");
      answers[symbol.name] = file
        ? { file: fieldOf(file, "type").value ?? "*/*" }
        : { json: schemaOf(output, [symbol.name]) };
    }
    const problem = exportsOf(join(root, "lib/platform/base/errors.ts")).find(({ name }) => name === "Problem");
    return withComponents({ answers, problem: schemaOf(checker.getDeclaredTypeOfSymbol(problem), ["error"]) }, shapes);
  } finally {
    api.close();
  }
}
