import { basename, dirname } from "node:path";
import { SymbolFlags, TypeFlags } from "typescript/sync";

export const NOTHING = TypeFlags.Null | TypeFlags.Undefined | TypeFlags.Void;

export const membersOf = (type) => (type.isUnionType() ? type.getTypes() : [type]);

/** The same for `Status` and `Status | null`, which are not related in any other way that the compiler shows. */
export function identityOf(type) {
  return membersOf(type)
    .flatMap(({ id, flags }) => (flags & NOTHING ? [] : id))
    .join();
}

/** Returns what the source calls a type, as choices: the bare name, then the name with its file's or folder's. */
export function namesIn(program) {
  const { checker } = program.getProject();
  const isOurs = (file) => !file.includes("/node_modules/");
  function choices(declared, file) {
    const name = declared.replace(/^Shown(?=.)/, "");
    return [name, `${basename(dirname(file))} ${name}`, `${basename(file, ".ts")} ${name}`];
  }

  // The compiler forgets an alias such as `type Draft = typeof drafts.$inferSelect`, so they are looked up backwards.
  const aliases = new Map();
  for (const file of program.getSourceFileNames().filter(isOurs).sort()) {
    const module = checker.getSymbolOfSourceFile(file);
    for (const symbol of module ? checker.getExportsOfModule(module) : []) {
      if (!(symbol.flags & SymbolFlags.TypeAlias)) continue;
      const identity = identityOf(checker.getDeclaredTypeOfSymbol(symbol));
      if (!aliases.has(identity)) aliases.set(identity, choices(symbol.name, file));
    }
  }

  return (type) => {
    const alias = type.getAliasSymbol();
    const symbol = alias ?? type.getSymbol();
    const [declaration] = symbol?.declarations ?? [];
    const isGeneric = alias
      ? type.getAliasTypeArguments().length > 0
      : type.isTypeReference() && !type.isClassOrInterface();
    if (
      declaration &&
      isOurs(declaration.path) &&
      !isGeneric &&
      symbol.flags & (SymbolFlags.Interface | SymbolFlags.TypeAlias)
    )
      return choices(symbol.name, declaration.path);
    return aliases.get(identityOf(type));
  };
}
