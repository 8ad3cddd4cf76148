import { fold } from "../base/text.ts";
import { DATE } from "./dates.ts";
import { AMOUNT } from "./numbers.ts";

/** Tells the numbers in a mail that are something else from those that could be an order's. */

const words = (list: string) => `(?:${list.trim().split(/\s+/).join("|")})`;

const UNIT = words(`
  ks pcs pieces? items? units? kus[uůy]? % x k?g m?l [cmk]m mah gb mb k?w k?wh rpm miles? points bod[uůy]
  minutes? hours? days? weeks? months? years? times minut hodin\\p{L}? dn[iíyuů] t[yý]dn[uůy] m[eě]s[ií]c[euů] let kr[aá]t
`);
const MEASURE = new RegExp(`(?<![\\p{L}\\d])\\d{1,9}(?:[ -]?${UNIT}(?![\\p{L}\\d])|:\\d\\d)`, "giu");
const INTERNATIONAL_PHONE = /\+\d[\d ()-]{7,18}\d/g;
const ADDRESS = /(?<![\w.+-])[\w.+-]{1,64}@/g;

/** The text with its amounts, dates, times, measures, phone numbers and addresses blanked out in place. */
export function withoutQuantities(text: string): string {
  return [AMOUNT, DATE, MEASURE, INTERNATIONAL_PHONE, ADDRESS].reduce(
    (rest, pattern) => rest.replace(pattern, (found) => "·".repeat(found.length)),
    text,
  );
}

/** Without accents. */
const LABEL = words(`
  tel telefon\\w* \\w*phone mob mobil\\w* cell fax call whatsapp \\w*volej\\w* ext
  zip postcode postal psc plz box apt apartment suite flat unit room byt
  invoice inv receipt faktur\\w* doklad\\w* vs symbol\\w* account uc[et]\\w* iban card kart\\w* vat ico? dic pin
  customer client member zakaznic\\w* ticket case tiket\\w* rma reklamac\\w*
  tracking awb sledovac\\w* podaci item product article art sku ean model serial part size produkt\\w* zbozi polozk\\w* velikost\\w*
  coupon voucher promo discount kupon\\w* poukaz\\w* slev\\w* error chyb[auy]
  paid charged costs? price total amount refunded \\w*plati\\w* cen[auy] castk\\w* celkem stal[ao]? strhl\\w*
  since year roku?
`);
const FILLER = words("numbers? no nr id code is was of me us on at c cisl\\w* kod\\w* je byl[ao]? jsem jste mi na");
const LABELLED = new RegExp(
  `(?<![a-z\\d])${LABEL}(?:[ .:#(-]{1,4}${FILLER}){0,3}[ .:#(-]{0,4}(?:\\d{2,5}\\)?[ -]){0,3}$`,
);

/** Whether the words before a number say that it is something else, as in "invoice no." or "PSČ". */
export function hasOtherLabel(before: string): boolean {
  return LABELLED.test(fold(before));
}

/** Words that start a sentence about an order, and so are no town. */
const OPENER = words(
  "And Also But Plus Or About Not Missing Cancel Number A Ale Také Taky Ještě Nebo Chybí Zrušte Číslo",
);
const AFTER_TOWN = new RegExp(`(?<![\\p{L}'’])(?!${OPENER}[,\\s])\\p{Lu}\\p{L}+,?\\s$`, "u");
const BEFORE_PLACE = /(?:^|[\n,:]|\d|\b(?:to|at|in|do|na|v|adres\w+)) ?$/;
const AFTER_HOUSE = /\p{L} \d{1,4}(?:\/\d{1,3})?[a-z]?, ?$/u;

/** Whether a number stands as a postcode or a house number does: next to the name of a town or a street. */
export function isInAddress(before: string, code: string, after: string): boolean {
  if (!/^\d{1,5}(?:[-/]\d{1,4})?$/.test(code)) return false;
  if (/^ \p{Lu}\p{L}/u.test(after) && BEFORE_PLACE.test(before)) return true;
  return AFTER_HOUSE.test(before) || (AFTER_TOWN.test(before) && /^(?:[.,\n]| \p{Lu}|\s*$)/u.test(after));
}
