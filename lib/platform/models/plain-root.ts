import type { JSONSchema7, JSONSchema7Definition } from "@ai-sdk/provider";

/**
 * A tool's schema as one plain object, since vendors refuse `anyOf`, `oneOf` and `allOf` at its root. It allows
 * whatever any branch does, and the tool's server checks the rest.
 */
export function withPlainRoot(schema: JSONSchema7): JSONSchema7 {
  const { anyOf = [], oneOf = [], allOf = [], ...root } = schema;
  if (anyOf.length + oneOf.length + allOf.length === 0) return root;
  const resolved = (branch: JSONSchema7Definition): JSONSchema7 => {
    if (typeof branch !== "object") return {};
    const [, name = ""] = /^#\/(?:\$defs|definitions)\/(.+)$/.exec(branch.$ref ?? "") ?? [];
    const { $defs, definitions } = root;
    const { [name]: target, ...others } = { ...$defs, ...definitions };
    // Without the definition that was just used, one that refers to itself comes to an end.
    return withPlainRoot({ ...(typeof target === "object" ? target : branch), $defs: others });
  };
  const [always, choices] = [[root, ...allOf.map(resolved)], [...anyOf, ...oneOf].map(resolved)];
  const properties: Record<string, JSONSchema7Definition> = {};
  for (const [name, form] of choices.flatMap((part) => Object.entries(part.properties ?? {}))) {
    const known = properties[name] ?? form;
    properties[name] = JSON.stringify(known) === JSON.stringify(form) ? form : { anyOf: [known, form] };
  }
  Object.assign(properties, ...always.toReversed().map((part) => part.properties));
  const inEveryChoice = choices[0]?.required?.filter((name: string) =>
    choices.every((part) => part.required?.includes(name)),
  );
  const required = new Set([...always.flatMap((part) => part.required ?? []), ...(inEveryChoice ?? [])]);
  return { ...root, type: "object", properties, required: [...required] };
}
