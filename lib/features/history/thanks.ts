import type { Mail } from "#engine/mail/mail.ts";
import { wordsOf } from "#platform/base/text.ts";

const THANKS = /^(?:thanks?|thx|cheers|dekuj[iu]|dekujeme|diky?|dakujem|danke?|merci|gracias|grazie|dziekuje)$/;
/** No word of denial or of asking is among these, since a mail that is wrongly hidden stays unanswered. */
const AROUND_THANKS = new Set(
  wordsOf(`hello hi hey dear team good morning afternoon evening many you very much so a an lot again for the your all that this it s
  is was i we ve have has got help helps helped reply answer response information info update quick fast prompt great perfect
  brilliant lovely wonderful excellent ok okay works worked now arrived sorted and nice day weekend best kind regards wishes
  dobrý den ahoj moc mockrát velmi vám ti za rychlou rychlé odpověď pomoc informaci informace vyřízení ochotu super skvělé
  výborně paráda vše všechno je to v pořádku už funguje dorazilo hezký pěkný přeji s pozdravem
  hallo guten tag vielen sehr für die ihre hilfe antwort viele grüße bonjour beaucoup muchas mille bardzo`),
);

/** Whether a mail says thank you and nothing else. In doubt it says more. */
export function isMereThanks({ newText, from, attachments }: Mail): boolean {
  if (/[?？]/.test(newText) || attachments.length > 0) return false;
  const words = wordsOf(newText);
  const name = wordsOf(from?.name ?? "");
  return (
    words.some((word) => THANKS.test(word)) &&
    words.every((word) => THANKS.test(word) || AROUND_THANKS.has(word) || name.includes(word))
  );
}
