import { RE2JS, RE2JSSyntaxException } from "re2js";
import { cached } from "#platform/base/caches.ts";
import { quoting } from "#platform/base/issues.ts";
import { clip } from "#platform/base/text.ts";

/** RE2 takes time in proportion to the text times the pattern, so both are capped and no pattern can hang. */
const LONGEST_TEXT = 50_000;
const LARGEST_PROGRAM = 500;
const MOST_MATCHES = 20;

const compile = cached(500, (pattern: string) => RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE));

export function patternFault(pattern: string): string | undefined {
  try {
    const tooLarge = pattern.length > LARGEST_PROGRAM || compile(pattern).programSize() > LARGEST_PROGRAM;
    return tooLarge ? "The pattern is too large; use smaller repeat counts" : undefined;
  } catch (error) {
    const place = error instanceof RE2JSSyntaxException ? error.getPattern() : null;
    // The library quotes the whole pattern with the flags that it put in front.
    return quoting("The pattern cannot be read here", clip(place && pattern.includes(place) ? place : pattern, 60));
  }
}

export function matchesPattern(pattern: string, text: string): boolean {
  return compile(pattern).test(text.slice(0, LONGEST_TEXT));
}

/** Each match, or its first group if the pattern has one. */
export function findPattern(pattern: string, text: string): string[] {
  const matcher = compile(pattern).matcher(text.slice(0, LONGEST_TEXT));
  const found: string[] = [];
  while (found.length < MOST_MATCHES && matcher.find())
    found.push(matcher.group(Math.min(1, matcher.groupCount())) ?? "");
  return found;
}
