import { wordsOf } from "#platform/base/text.ts";
import { isSlot, type Sentence } from "./sentences.ts";

const stemOf = (word: string) => word.slice(0, 5);
const stemsIn = (words: string) => new Set(wordsOf(words).map(stemOf));

const POLITE =
  stemsIn(`thank thanks sorry apologies apologise hesitate hope helps happy glad welcome regards wishes anything
  questions unclear patience nice lovely wonderful cheers děkuji děkujeme díky omlouvám omlouváme mrzí neváhejte přeji přejeme pozdravem
  hezký dotazy danke dank grüße merci cordialement gracias saludos спасибо уважением`);
const FILLING =
  stemsIn(`a about again all always an and any are assist assistance at back be best can contact contacting day delay do
  does else email feel for free further get getting good great have hear help here i if in inconvenience is it just keep kind know
  let m mail me message more much need of other our out please question reach reaching reply s so that the there this time to today touch
  trouble us very wait we week with write writing you your a cokoli další den dotaz jakýkoli jsme mě na nám napsat napište nás obrátit
  ozvat pokud potíže případě se to vám váš vaši velmi za zprávu že für ihre nachricht vielen pour votre por su за обращение`);

/** Thanks, apologies and offers of more help, which answer nothing. */
export function isCourtesy({ tokens }: Sentence): boolean {
  const stems = tokens.flatMap((token) => (isSlot(token) ? [] : wordsOf(token).map(stemOf)));
  const others = stems.filter((stem) => !POLITE.has(stem) && !FILLING.has(stem));
  return stems.some((stem) => POLITE.has(stem)) && others.length <= stems.length / 5;
}
