import { fold } from "#platform/base/text.ts";
import { DATE } from "./dates.ts";
import { AMOUNT } from "./numbers.ts";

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
const FILLER = words("numbers? no nr id code is was me us at c cisl\\w* kod\\w* je byl[ao]? jsem jste mi na");
const LABELLED = new RegExp(
  `(?<![a-z\\d])${LABEL}(?:[ .:#(-]{1,4}${FILLER}){0,3}[ .:#(-]{0,4}(?:\\d{2,5}\\)?[ -]){0,3}$`,
);

/** Whether the words before a number say that it is something else, as in "invoice no." or "PSČ". */
export function hasOtherLabel(before: string): boolean {
  return LABELLED.test(fold(before));
}

const AFTER_STATE = /, (?:\p{Lu}\p{L}+ ){0,3}[A-Z]{2} $|\p{Ll} [A-Z]{2} $/u;
const AFTER_HOUSE = /\p{L} \d{1,4}(?:\/\d{1,3})?[a-z]?,? $/u;

/** Whether a number follows a state or a house number, as a postcode does. */
export function followsPlace(before: string): boolean {
  return AFTER_STATE.test(before) || AFTER_HOUSE.test(before);
}

/** Words that start a sentence about an order, and so are no name. */
const OPENER = words(`
  And Also But Plus Or About Not Missing Cancel Refund Return Check Number Is
  A Ale Také Taky Ještě Nebo Chybí Číslo \\p{L}+te
`);
const AFTER_NAME = new RegExp(`(?<![\\p{L}'’])(?!${OPENER}[,\\s])\\p{Lu}\\p{L}+,?\\s$`, "u");
const STARTS_SENTENCE = /(?:^|[\n.!?]) ?\p{L}+,?\s$/u;
const BEFORE_PLACE = /(?:^|[\n,:]|\d|\b(?:to|at|in|do|na|v|adres\w+)) ?$/;
const WEAK_LABEL = words(
  "(?:ship|send|deliver)\\w*(?:.it)?.to za worth hodnote ref reference code kod\\w* point misto pobock\\w*",
);
const WEAKLY_LABELLED = new RegExp(`(?<![a-z])${WEAK_LABEL}[ .:#]{1,3}$|(?:adres|address)[^.!?]*$|\\d\\)?[ -]$`);

/** Whether weaker signs make a number a year, a sum, a model's name, or part of an address or of a phone number. */
export function seemsSomethingElse(before: string, code: string, after: string): boolean {
  if (/^(?:19|20)\d\d$/.test(code) || /^ (?:\d{3}|total|celkem)/.test(after)) return true;
  if (hasOtherLabel(before.replace(/ (?:of|on) $/, " ")) || WEAKLY_LABELLED.test(fold(before))) return true;
  if (!/^\d{1,6}(?:[-/]\d{1,4})?$/.test(code)) return false;
  if (/^ \p{Lu}\p{L}/u.test(after) && BEFORE_PLACE.test(before)) return true;
  return AFTER_NAME.test(before) && (!STARTS_SENTENCE.test(before) || /^(?:[.,\n]| \p{Lu}|\s*$)/u.test(after));
}
