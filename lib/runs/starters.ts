import { readFileSync } from "node:fs";
import { packagePath } from "../base/config.ts";
import type { Flow } from "../flow/flow.ts";
import { readFlow } from "../flow/read-flow.ts";

export const STARTERS = ["shop-support", "freelancer"] as const;

export function starterFlow(name: (typeof STARTERS)[number], language: "en" | "cs"): Flow {
  return readFlow(readFileSync(packagePath("workflows", `${name}.${language}.json`)));
}
