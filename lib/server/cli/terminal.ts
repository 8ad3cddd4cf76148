import { oneLine } from "#platform/base/text.ts";

/** One line with nothing that a terminal would obey: no escape sequence, control character or direction mark. */
export function printable(text: string): string {
  return oneLine(text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " "));
}
