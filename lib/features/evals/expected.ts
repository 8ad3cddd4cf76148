import { z } from "zod";
import { ROUTES } from "#engine/decision/decide.ts";
import { MOST_REQUESTS } from "#engine/decision/reading.ts";
import { effectSchema } from "#engine/steps/effect.ts";
import { wordsOf } from "#platform/base/text.ts";
import { EXPECTED_OUTCOMES, type Expected } from "./schema.ts";

export function alternativesOf(phrase: string): string[] {
  return phrase.split(" OR ");
}

const phrases = z
  .array(
    z
      .string()
      .max(300)
      .refine(
        (phrase) => alternativesOf(phrase).every((one) => wordsOf(one).length > 0),
        "A phrase needs a letter or a digit",
      ),
  )
  .max(50);

const category = z.string().min(1).max(100).nullable();

export const expectedSchema = z
  .object({
    category: category.optional(),
    also: z
      .array(category)
      .max(MOST_REQUESTS - 1)
      .optional(),
    route: z.enum(ROUTES).optional(),
    outcome: z.enum(EXPECTED_OUTCOMES).optional(),
    effects: z.array(effectSchema).max(200).optional(),
    asksFor: z.string().min(1).max(200).optional(),
    includes: phrases.optional(),
    excludes: phrases.optional(),
    tools: z.array(z.string().max(200)).max(100).optional(),
    maxCalls: z.int("Give a whole number").min(0).optional(),
  })
  .refine(checksResult, "It expects nothing: give a category, a route, an outcome, or words for the reply");

/** A case that checks nothing would always pass. */
function checksResult({
  category,
  also,
  route,
  outcome,
  effects,
  asksFor,
  includes = [],
  excludes = [],
}: Expected): boolean {
  return (
    [category, also, route, outcome, effects, asksFor].some((check) => check !== undefined) ||
    includes.length + excludes.length > 0
  );
}
