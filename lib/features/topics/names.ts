import type { Mail } from "#engine/mail/mail.ts";
import { spread } from "#platform/base/lists.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import { wordsOf } from "#platform/base/text.ts";
import { FEWEST_SHARING } from "./details.ts";
import { askedIn, phrasesOf } from "./phrases.ts";

const MOST_OTHERS = 600;
const MOST_PHRASES = 5;
const LONGEST_NAME = 48;
const LEAST_WORTH = 0.6;
const POLITE = /^(?:please|thanks?|dekuji)$/;

/** No name begins or ends with one of these. */
const HOLLOW = new Set(
  wordsOf(`a about after again all already also am an and any anything anymore are as at be because been before being but by can cannot could
  d dear did didn do does doesn don each even ever for from get getting go going good got had has hasn have haven having he hello help
  here hi how i if in into is isn it its just keep know let like ll long m make many may me might more much must my need no not now of ok
  on one only or our out please possible question re really regards s see seem seems she should so some someone something still t tell than
  thank thanks that the their them then there these they think this those to tried try trying us use ve very want was wasn way we were what when where which
  who why will with won would yet you your able enquiry inquiry query request support message urgent quick
  aby ahoj ale ani asi až bude budu by bych byl byla bylo byste chci chtěl chtěla co den děkuji díky do dobrý dotaz já jak jaká jaké jaký je
  jen ještě jestli již jsem jsme jsou jste k kde kdy když kolik která které který lze má mám máte mě mi mně mohl mohla mohu moje moji možné můj
  může můžete můžu na nám ne nebo o od po pokud potřebuji pozdravem pro proč prosím při rád ráda s se si stále tak ten to u už v vám vás ve z za zda že
  aber auch auf bitte das dass dem den der die ein eine einen es für gerne guten habe hallo ich ihnen im ist kann können mein meine meinem meinen mich mir mit möchte
  nicht sie tag und von wie würde zu au avec bonjour c ce comment de des du en est et faire il j je l la le les ma mes mon ne pas pour que qui savoir sur un
  une voudrais vous el los mi para por quiero una y а бы в вы где здравствуйте и как мне мой на не но о по пожалуйста с у хотел хотела хочу что я`),
);

export interface Telling {
  /** What many of a topic's mails say and few others do, the most telling first. */
  phrases: string[];
  /** A short and typical question, each of whose words several correspondents wrote. */
  question?: string;
}

/** For each topic's mails, which are from different correspondents. */
export async function tellingWords(topics: Mail[][], others: Mail[]): Promise<Telling[]> {
  const samples = await mapInSlices(topics, (mails) => mapInSlices(mails, phrasesOf));
  const everywhere = [...samples.flat(), ...(await mapInSlices(spread(others, MOST_OTHERS), phrasesOf))];
  const counts = new Map<string, number>();
  await mapInSlices(everywhere, (phrases) => {
    for (const key of phrases.keys()) counts.set(key, (counts.get(key) ?? 0) + 1);
  });
  return mapInSlices([...samples.entries()], ([at, sample]) => {
    const uses = Map.groupBy(
      sample.flatMap((phrases) => [...phrases]),
      ([key]) => key,
    );
    const ranked = [...uses]
      .filter(([key, { length }]) => length >= FEWEST_SHARING && standsAlone(key.split(" ")))
      .map(([key, all]) => {
        const telling = key.split(" ").filter((word) => !HOLLOW.has(word));
        const precision = all.length / (counts.get(key) ?? 1);
        const score = all.length * precision * (telling.length > 1 ? 2 : 1) * (1 + key.length / 100);
        return { telling, phrase: all[0]?.[1] ?? key, score };
      })
      .sort((a, b) => b.score - a.score);
    const said = new Set<string>();
    const fresh = ranked.filter(({ telling }) => {
      const stems = telling.map((word) => word.slice(0, 4));
      if (stems.filter((stem) => said.has(stem)).length >= stems.length / 2) return false;
      for (const stem of stems) said.add(stem);
      return true;
    });
    const worthOf = (word: string) => {
      const { length } = uses.get(word) ?? [];
      return length < FEWEST_SHARING ? undefined : (length / sample.length) * (length / (counts.get(word) ?? 1));
    };
    const question = typicalQuestion(topics[at] ?? [], worthOf);
    return { phrases: fresh.slice(0, MOST_PHRASES).map(({ phrase }) => phrase), question };
  });
}

/** `worthOf` knows only the words that several correspondents wrote, so a sentence with a name or a number is out. */
function typicalQuestion(mails: Mail[], worthOf: (word: string) => number | undefined): string | undefined {
  const asked = Map.groupBy(mails.flatMap(askedIn), ({ text }) => text.replace(/[.!]+$/, ""));
  const scored = [...asked].flatMap(([text, same]) => {
    const words = wordsOf(text);
    const worths = [...new Set(words)].filter((word) => !HOLLOW.has(word)).map(worthOf);
    const isWhole = same.length >= FEWEST_SHARING || /[.?!]$/.test(same[0]?.text ?? "");
    if (!isWhole || words.some((word) => POLITE.test(word)) || text.length > LONGEST_NAME || worths.includes(undefined))
      return [];
    const worth = worths.reduce((sum: number, one = 0) => sum + Math.sqrt(one), 0);
    return worth < LEAST_WORTH ? [] : { text, score: worth / (words.length + 5) };
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.text.replace(/(?<=^(?:can|do|may|how \w+) )i /i, "I ");
}

function standsAlone(words: string[]): boolean {
  const [first = "", last = ""] = [words[0], words.at(-1)];
  return (
    !HOLLOW.has(first) &&
    !HOLLOW.has(last) &&
    first.length > 2 &&
    words.every((word) => word.length > 1 || word === "a")
  );
}

/** A name that is not yet taken, and is from now on. */
export function nameFrom({ question, phrases }: Telling, taken: Set<string>, fallback: string): string {
  const listed = phrases.slice(0, phrases[0]?.includes(" ") ? 1 : 2).join(", ");
  const names = [question, listed || fallback].flatMap((text) =>
    text ? text.charAt(0).toUpperCase() + text.slice(1) : [],
  );
  let name = names.find((one) => !taken.has(one));
  for (let number = 2; !name || taken.has(name); number++) name = `${names[0]} ${number}`;
  taken.add(name);
  return name;
}
