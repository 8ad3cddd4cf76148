import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import type { StepContext } from "./step.ts";
import { missingValue } from "./template.ts";
import { readVariable, unclearValue } from "./variables.ts";

export const SLOT = /\{\{\s*([\p{L}\p{N}_.]+)\s*\}\}/gu;

function isWebAddress(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:\/\/[^/]/i.test(text) && !url.username && !url.password;
}

/** The server is fixed; values may fill in the path and the query. */
export const urlWithValues = z
  .string()
  .trim()
  .refine((text) => !/^[^/]*\/\/[^/?]*\{/.test(text), "The server's name cannot be a variable")
  .refine((text) => !/\{[{%]/.test(text.replace(SLOT, "")), "Use plain variables here, such as {{ order_number }}")
  .refine(isWebAddress, "Write an address that starts with https://, and keep passwords in a secret");

export function slotsIn(url: string): string[] {
  return Array.from(url.matchAll(SLOT), ([, path = ""]) => path);
}

/** A value of only dots counts as missing, since it would lead to another path. */
export function filledUrl(url: string, context: StepContext): string | { missing: Problem } {
  const textAt = (path: string) => readVariable(context, path)?.value ?? "";
  const lacking = slotsIn(url).find((path) => /^\.*$/.test(textAt(path)));
  if (lacking !== undefined) return { missing: unclearValue(context, lacking.split(".")) ?? missingValue(lacking) };
  return url.replace(SLOT, (_slot, path: string) => encodeURIComponent(textAt(path).toWellFormed()));
}

/** A model may choose a key only by pointing at it in the mail. */
export function inventedKey(context: StepContext, paths: string[]): Problem | undefined {
  const name = paths.find((path) => {
    const variable = readVariable(context, path);
    return variable?.origin === "model" && !variable.verbatim;
  });
  if (name === undefined) return undefined;
  return {
    code: "key-not-in-mail",
    message: `The model gave a value for ${name} that is not in the mail, so nothing was looked up.`,
    remedy: "Write the reply yourself.",
    values: { name },
  };
}

export const hostOf = (url: string) => URL.parse(url)?.host ?? url;
