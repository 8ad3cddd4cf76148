import { readFileSync } from "node:fs";
import type { Flow } from "#engine/flow/flow.ts";
import { readFlow } from "#engine/flow/read-flow.ts";
import { packagePath } from "#platform/base/config.ts";

export const STARTERS = ["shop-support", "freelancer"] as const;

export function starterFlow(name: (typeof STARTERS)[number], language: "en" | "cs"): Flow {
  return readFlow(readFileSync(packagePath("workflows", `${name}.${language}.json`)));
}
