import { crc32 } from "node:zlib";
import { stringsIn } from "./mentions.ts";

/** Stands for all addresses, in a text that has too many to list. */
export const ANY_KEY = "anyaddress";

const MOST_SIGNS = 5000;
const LONGEST_SIDE = 64;
const DOT = 46;

/**
 * Short words for an index of addresses. A text in which `mentionsOf` finds an address has the keys of one of its
 * spellings. A key is a checksum of the letters, digits and dots on both sides of an at sign, so it names nobody.
 */
export function addressKeysIn(values: unknown[]): string[] {
  const keys = new Set<string>();
  let signs = 0;
  for (const text of values.flatMap((value): (string | Buffer)[] =>
    Buffer.isBuffer(value) ? [value] : stringsIn(value),
  ))
    for (const sign of ["@", "%40"])
      for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) {
        if (++signs > MOST_SIGNS) return [ANY_KEY];
        const sides = `${sideOf(text, at - 1, -1)}@${sideOf(text, at + sign.length, 1)}`;
        keys.add(`k${crc32(sides.toLowerCase()).toString(36)}`);
      }
  return [...keys];
}

/** It stops wherever an address may begin or end. */
function sideOf(text: string | Buffer, from: number, step: 1 | -1): string {
  const codeAt = (at: number) => (typeof text === "string" ? text.charCodeAt(at) : (text[at] ?? 0));
  const codes: number[] = [];
  for (let at = from; codes.length < LONGEST_SIDE; at += step) {
    if (!isAlphanumeric(codeAt(codeAt(at) === DOT ? at + step : at))) break;
    codes.push(codeAt(at));
  }
  return String.fromCharCode(...codes);
}

function isAlphanumeric(code: number): boolean {
  return (code >= 48 && code <= 57) || (code >= 65 && code <= 90) || (code >= 97 && code <= 122);
}
