import { existsSync, readFileSync } from "node:fs";
import { requireOutline } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { readFlowJson } from "#engine/flow/read-flow.ts";
import { packagePath } from "#platform/base/config.ts";
import type { Locale } from "#platform/base/languages.ts";

export const STARTERS = ["shop-support", "freelancer"] as const;

/** The gallery: parts of a flow, to put into any connection. Addresses are left for the owner to fill in. */
export const BRANCHES = ["returns", "invoices", "out-of-hours", "vips", "reminder"] as const;

export const starterFlow = (name: (typeof STARTERS)[number], language: Locale) => shippedFlow(name, language);
export const readyBranch = (name: (typeof BRANCHES)[number], language: Locale) =>
  shippedFlow(`branches/${name}`, language);

/** In English, unless workflows/ has it in that language. */
function shippedFlow(name: string, language: Locale): Flow {
  const file = (locale: Locale) => packagePath("workflows", `${name}.${locale}.json`);
  return requireOutline(readFlowJson(readFileSync(file(existsSync(file(language)) ? language : "en"))));
}
