import { saysNothing } from "#engine/decision/asking.ts";
import { fold, wordsOf } from "#platform/base/text.ts";

// What is known of manners before any mail has been learned. The words are folded.

const COURTESY = new Set(
  `best kind kindest warm warmest wishes cheers sincerely yours faithfully greetings team support customer service sir
  madam all everyone folks many much very lot hope nice great lovely wonderful day week weekend sorry bother forward
  hearing time appreciated
  zdravim zdravime vazeni vazena vazeny pane pani tyme podporo vecer rano odpoledne dobre hezky pekny krasny prijemny
  zbytek dne vikend preji preju prejeme pranim hezkeho pekneho dekujeme moc mockrat ochotu uctou srdecne mejte hezky
  guten tag morgen sehr geehrte damen herren und vielen dank mit freundlichen viele beste gruße grußen`.split(/\s+/),
);

const HASTE = /urgen|asap|immediat|emergenc|hurry|right (?:now|away)|spech|nalehav|ihned|okamzit|dringend|sofort/;

/** A greeting, thanks, or a bare call for help. */
export function isCourtesy(text: string): boolean {
  return saysNothing(wordsOf(text).filter((word) => !COURTESY.has(word)));
}

export const soundsHurried = (text: string) => HASTE.test(fold(text));
