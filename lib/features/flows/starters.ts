import { existsSync, readFileSync } from "node:fs";
import type { Flow } from "#engine/flow/flow.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { packagePath } from "#platform/base/config.ts";
import type { Locale } from "#platform/base/languages.ts";

export const STARTERS = ["shop-support", "freelancer"] as const;

/** In English, unless workflows/ has it in that language. */
export function starterFlow(name: (typeof STARTERS)[number], language: Locale): Flow {
  const file = (locale: Locale) => packagePath("workflows", `${name}.${locale}.json`);
  return readFlow(readFileSync(file(existsSync(file(language)) ? language : "en")));
}
