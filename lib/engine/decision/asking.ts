import type { Mail } from "#engine/mail/mail.ts";
import { perObject } from "#platform/base/caches.ts";
import { clip, fold, wordsOf } from "#platform/base/text.ts";
import {
  LONGEST_QUOTE,
  LONGEST_READ,
  MOST_REQUESTS,
  type Reading,
  readingOf,
  sentencesIn,
  stemsOf,
} from "./reading.ts";

// What the shape of a sentence tells with no model. All patterns read folded text.

const anyOf = (words: string) =>
  new RegExp(
    `(?<![\\p{L}\\p{N}])(?:${words
      .trim()
      .split(/\s*[,\n]\s*/)
      .join("|")})(?!\\p{L})`,
    "u",
  );

/** A list cannot hold the comma of a counted repeat. */
const A_FEW_WORDS = "(?:\\S+ )?".repeat(3);

const ASKS = anyOf(`please, pls, kindly, (?:can|could|would|will) (?:you|i|we), (?:i|we) (?:\\S+ )?(?:want|need|wish)
  (?:would|d) (?:\\S+ )?(?:like|love|appreciate), wonder(?:ing)?, (?:tell|send|give) (?:me|us), let (?:me|us) know
  ^(?:(?:and|also|just) )*(?:cancel|change|send|stop|remove|delete|update|add|call|confirm|explain|close|unsubscribe)
  ^(?:(?:and|also) )*(?:what|when|where|why|how|which|who) (?:is|are|do|does|did|can|will|has|have|long|much|many)
  ^(?:(?:and|also) )*(?:do|does|did|is|are|have|has) (?:you|i|it|there|my|the)
  pros[ií]m\\p{L}*, (?:po)?zadam\\p{L}*, chci, chceme, chcem, (?:chtel|rad)\\p{L}? (?:bych|bychom|by som), potrebuj\\p{L}+
  m[uo]zete, (?:mohl|mohol)\\p{L}? (?:bych|byste), (?:se )?(?:ze)?ptam, zajima\\p{L}*, jestli, zda
  (?:zrus|zmen|posle|zasle|odesle|smaz|oprav|zavole|vystav|potvrd|sdel|napis)j?te
  bitte, (?:ko(?:e)?nn(?:t)?en|wu(?:e)?rden) sie, mo(?:e)?chte, veuillez, s'il vous plait, je (?:voudrais|souhaite)
  por favor, quiero, per favore, vorrei, prosze, chcialb\\p{L}+`);

const ADDS = anyOf(`^also, ^(?:and )?(?:another|one more|one other|second) (?:thing|question|issue|problem|matter)
  ^additionally, ^in addition, ^by the way, ^btw, ^separately, ^secondly, ^besides, ^plus, ^p\\.? ?s, ^(?:i|we) also
  ^(?:a )?(?:take|taky|jeste|navic|dale|zaroven), ^mimochodem, ^krome toho, ^ausserdem, ^außerdem, ^u(?:e)?brigens`);

/** A question with no question mark, or a statement that commonly needs something done. */
const IMPLIES =
  anyOf(`(?:too|as well)[.!]?$, new address, address (?:has changed|is wrong), (?:i|we)(?: have|['’]ve)? (?:just )?moved
  (?:charged|billed|paid|debited) ${A_FEW_WORDS}twice, overcharged, (?:is|are) (?:missing|wrong), (?:not|\\p{L}+n['’]t) work(?:ing)?
  (?:send|sending|sent) \\S+ ${A_FEW_WORDS}back, cancel\\p{L}*, (?:to|in) court, small claims, legal action, sue (?:you|your), the police
  ^(?:a )?(?:da se|lze|je mozne|mate|berete|prodavate|posilate|nabizite|prijimate|\\p{L}+ujete|kolik)
  nov\\p{L}+ adres\\p{L}+, bydlim\\p{L}?, (?:pre)?stehova\\p{L}+, stehuj\\p{L}+, (?:str[hz]|uctova|zaplati)\\p{L}+ ${A_FEW_WORDS}dvakrat
  dvakrat (?:str[hz]|(?:na)?uctova|zaplati)\\p{L}+, chybi, \\S+ nefunguj\\p{L}+, posilam ${A_FEW_WORDS}zp(?:et|atky), vracim, storn\\p{L}+, rusim
  soud(?:u|em|ni\\p{L}*|ne)?, (?:za)?zal(?:ob|uj)\\p{L}+, polici\\p{L}+, trestni oznameni`);

/** As in "it was not damaged". */
const DENIES = /(?<!\p{L})(?:(?:is|was|are|were)(?: not|n['’]t)|nothing (?:is|was)|neni|nejsou|nebyl\p{L}?) $/u;

const DECLINES =
  anyOf(`(?:don['’]?t|do not|did not|didn['’]?t|no longer|never|won['’]?t|not) (?:\\S+ )?(?:want|need|wish|ask|look|interest|request)\\p{L}*
  no need, rather than, instead of, not (?:a|an|about), nechc\\p{L}+, nepotrebuj\\p{L}+, ne(?:po)?zad\\p{L}+, nejde (?:mi )?o, misto, kein\\p{L}*`);

const ANGER =
  anyOf(`(?:third|fourth|fifth|3rd|4th|5th|last) time, (?:second|2nd) time (?:i|that|we), still (?:no|waiting for an?) (?:answer|reply|response)
  unacceptable, outrageous, ridiculous, disgrace\\p{L}*, disgust\\p{L}*, appalling, furious, angry, fed up, worst, scam\\p{L}*, never again
  tell everyone, (?:bad|negative|one.star) review, ignor(?:e|ed|ing) (?:me|my), had enough
  po(?:treti|ctvrte|pate), uz podruhe, neprijateln\\p{L}+, nehoraz\\p{L}+, ostuda, skandal\\p{L}*, podvodni\\p{L}+, nastvan\\p{L}+, nikdy vic
  useless (?:shop|service|company|support), pathetic, incompeten\\p{L}+, delate si ${A_FEW_WORDS}(?:srandu|legraci|blazny), neschopn\\p{L}+
  ignorujete, trpelivost\\p{L}* dosla, dosla (?:mi )?trpelivost, frechheit, unverscha\\p{L}+, inakzeptabel`);

/** A sentence of these alone, such as "Can you help?", asks for nothing of its own. */
const EMPTY = new Set(
  stemsOf(`a an the i we you me us my our your yours it its this that these them they there is are am was be been do does did
  have has had can could would will should shall may might to of in on at for with about into from and or but if so as
  not no any anything something what when where why how which who please pls kindly help advise assist let know tell give
  check look sort out fix handle need want like wish love appreciate possible ok okay right now soon asap quickly again
  next happen get back see find attached below reply respond answer update news hello hi hey dear good morning afternoon
  evening thanks thank advance regards question quick one doing going well today just also d s t ll ve m wonder wondering
  prosim dobry den ahoj dekuji diky predem muzete mohl mohli mohla byste bych mi me nam vas vam se si to ten tu ta s o v
  na za do k ze je jsem jste by co jak kde kdy proc mam mate ted dal delat postupovat pomoc pomoci pomozte poradit poradte
  podivat proverit provereni zkontrolovat zjistit vyridit vyrizeni odpoved informace vedet dat dejte dotaz mozne nejdrive
  rychle tim tom toho jen tak pozdravem viz priloha priloze
  bitte konnen sie mir helfen was wie ich das es tun soll danke hallo`),
);

/** What people say around a request: when they bought, and goodbye. */
const BACKGROUND = new Set(
  stemsOf(`bought buy ordered order placed paid purchase number came come arrived received got since still yet already ago
  last yesterday day days week weeks month months two three few very much many really sorry best kind great nice lovely
  wishes sincerely cheers hope forward hearing mail email message write writing
  koupil objednal cislo zaplatil prisel prisla prislo stale jeste uz vcera pred minuly dnem dny tyden tydnem tydny mesic
  moc mnohokrat hezky pekny krasny preji zdravim`),
);

/** The Czech "a" is also an English article, so it counts only before a word that could open a request. */
const CLAUSE_END =
  /;|(?=\s(?:and|but|also|plus|ale|und|aber)\s(?:\S+\s){2})|(?=\sa\s(?:\p{L}*[áíěšňjž]e?te|berete|kd[ey]|kolik|jak\p{L}*|tak[éey]|je[sš]t[eě]|pros[ií]m|chci|cht[eě]l\p{L}?)\s)/u;

export const asks = (sentence: string) => asksFolded(fold(sentence).trim());

function asksFolded(folded: string): boolean {
  return /[?？]/.test(folded) || ASKS.test(folded) || ADDS.test(folded);
}

/** Whether these folded words, such as "Can you help?", have no matter of their own. */
export const saysNothing = (words: string[]) => stemsOf(words.join(" ")).every((stem) => EMPTY.has(stem));

/** Whether the sender says that they do not want what stands at this place in a folded text. */
export const declines = (folded: string, at: number) => DECLINES.test(wordsBefore(folded, at));

export const soundsUpset = (sentences: string[]) => sentences.map(fold).some(isAngry);

const isAngry = (folded: string) => /!!!|[!?]{4}/.test(folded) || ANGER.test(folded);

/** What is known of a category: the words that describe it, and where its keyword stands in a folded text. */
export interface Topic {
  stems: Set<string>;
  find(folded: string): { keyword: string; at: number } | undefined;
}

/** What a sentence shows whatever the category. */
interface Sentence {
  text: string;
  folded: string;
  isSubject: boolean;
  wantsSomething: boolean;
}

/** A mail can meet several Sort steps, and in a replay those of two flows. */
const shapeOf = perObject((mail: Mail) => {
  const inSubject = sentencesIn([{ ...mail, newText: "" }]).length;
  const sentences = sentencesIn([mail]).map((text, place): Sentence => {
    const folded = fold(text);
    const wantsSomething = asksFolded(folded.trim()) || implies(text, folded);
    return { text, folded, isSubject: place < inSubject, wantsSomething };
  });
  return { sentences, upset: sentences.some(({ folded }) => isAngry(folded)) };
});

/** A mail in which a keyword stands, read with no model. It errs towards finding more than was asked. */
export function readByShape(category: string, mails: Mail[], topic: Topic | undefined): Reading {
  if (mails.some(({ newText }) => newText.length > LONGEST_READ))
    return { requests: [{ category }, { category: null }], unchecked: true };
  const sentences = mails.flatMap((mail) => shapeOf(mail).sentences);
  const open = topic ? leftOpen(sentences, topic) : [];
  const upset = mails.some((mail) => shapeOf(mail).upset);
  if (open.length === 0 && !upset) {
    const aside = topic && asideIn(sentences, topic);
    return aside ? { ...readingOf(category), aside: clip(aside, LONGEST_QUOTE) } : readingOf(category);
  }
  const quote = sentences.find(({ text, folded }) => topic?.find(folded) && !open.includes(text))?.text;
  const others = open
    .slice(0, MOST_REQUESTS - 1)
    .map((words) => ({ category: null, quote: clip(words, LONGEST_QUOTE) }));
  return { requests: [{ category, quote: quote && clip(quote, LONGEST_QUOTE) }, ...others], upset, unchecked: true };
}

/** The sentences, or parts of one, that seem to ask for something beside the keyword's topic. */
function leftOpen(sentences: Sentence[], { stems, find }: Topic): string[] {
  const saysMore = (text: string) =>
    stemsOf(text).some((stem) => !EMPTY.has(stem) && !stems.has(stem) && !/\d/.test(stem));
  return sentences.flatMap(({ text, folded, wantsSomething }) => {
    const { at } = find(folded) ?? {};
    if (at === undefined) return wantsSomething && saysMore(text) ? text : [];
    if (declines(folded, at) || DENIES.test(wordsBefore(folded, at))) return text;
    return text
      .split(CLAUSE_END)
      .map((clause) => clause.trim())
      .filter(
        (clause, position) =>
          !find(fold(clause)) && saysMore(clause) && (asksAlone(clause, position) || implies(clause)),
      );
  });
}

/** No list knows every way to ask, so whatever has matter of its own must be seen by somebody. */
function asideIn(sentences: Sentence[], { stems, find }: Topic): string | undefined {
  const isForeign = (stem: string) => !EMPTY.has(stem) && !BACKGROUND.has(stem) && !stems.has(stem) && !/\d/.test(stem);
  return sentences
    .values()
    .filter(({ isSubject }) => !isSubject)
    .flatMap(({ text, folded }) => (find(folded) ? text.split(CLAUSE_END) : [text]))
    .find((text) => {
      // Names of people and goods say nothing by themselves.
      const words = /\p{Ll}/u.test(text) ? text.replace(/(?<=\S\s+)\p{Lu}\S*/gu, "") : text;
      return !find(fold(text)) && new Set(stemsOf(words).filter(isForeign)).size >= 2;
    })
    ?.trim();
}

/** A heading only names what the mail goes on to say, and "It does not work" is more about the same thing. */
function implies(text: string, folded = fold(text)): boolean {
  const isHeading = !/[.!?]$/.test(text) && wordsOf(folded).length < 3;
  return !isHeading && !/^(?:and )?(?:it|they) /i.test(text) && IMPLIES.test(folded.trim());
}

/** In "Is the lamp broken and beyond repair?", the question mark belongs to the whole. */
function asksAlone(clause: string, position: number): boolean {
  const text = clause.replace(/[?？]/g, "").replace(/,? (?:please|pros[ií]m)[.!]?$/, "");
  const rest = text.replace(/^(?:and|but|a|ale|und|aber) /, "");
  return asks(text) || asks(rest) || (position > 0 && /[?？]/.test(clause) && wordsOf(rest).length > 3);
}

function wordsBefore(folded: string, at: number): string {
  const clause =
    folded
      .slice(Math.max(0, at - 60), at)
      .split(/[,;:]| but | ale /)
      .at(-1) ?? "";
  return clause.split(" ").slice(-7).join(" ");
}
