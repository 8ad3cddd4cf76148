import { fold } from "#platform/base/text.ts";
import { parseDate } from "./dates.ts";

/** The form in which a key and a cell are compared, so that "#ab 123" finds "AB123". Stored indexes depend on it. */
export function comparable(text: string): string {
  return fold(text).replace(/\s/g, "").replace(/^#/, "");
}

const WHOLE_NUMBER = /^(?:order[-_])?0*(\d+|\d{1,3}(?:,\d{3})+)(?:[.,]00?)?$/;

/** Like `comparable`, but blind to how a spreadsheet shows a value: 010045, 10,045 and 10045.0 are all 10045. */
export function plainKey(text: string): string {
  if (/^[1-9]\d*$/.test(text)) return text;
  const written = comparable(text);
  if (written.length > 40 || !/\d/.test(written)) return written;
  return WHOLE_NUMBER.exec(written)?.[1]?.replaceAll(",", "") ?? parseDate(text) ?? written;
}

/** The items that have this key. One that has it as it is written goes before one that only has the same value. */
export function withKey<Item>(items: Item[], key: string, textOf: (item: Item) => string): Item[] {
  const matching = (form: (text: string) => string, wanted = form(key)) =>
    items.filter((item) => form(textOf(item)) === wanted);
  const exact = matching(comparable);
  return exact.length > 0 ? exact : matching(plainKey);
}
