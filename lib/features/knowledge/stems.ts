import { wordsOf } from "#platform/base/text.ts";

/**
 * Without accents, and in a query of two words, neither the language nor a word's true ending can be told. So a word
 * stands for every stem that it could have in Czech or English, and two words match when they share one.
 */
export function stemsByWord(text: string): string[][] {
  return wordsOf(text)
    .filter((word) => !EMPTY_WORDS.has(word))
    .map(stemsOf);
}

const list = (words: string) => words.trim().split(/\s+/);

const ENDINGS = new Set(
  list(`
    a e i o u y ou em im ym um am ami emi mi ach ech ich ych eho iho emu imu ymi imi ovi ove
    at it et ete ite ate eme ime ame aji eji il ila ilo ili al ala alo ali en ena eno eny
    eni enim ani anim ace aci acim acni ovat ovani uje uji uju ujete ujeme oval ovala ne neho ni nim nich
    s es ed ing ings ly ment ments ation ations al able
  `),
);

const EMPTY_WORDS = new Set(
  list(`
    a an and are as at be but by can could did do does for from had has have how i if in is it its me my of on or our
    please so that the their there this to was we were what when where which who will with would you your
    aby ale bych byl byla bylo co jak jake jaky jaka je jsem jsme jsou jste k kde kdy kdyz ktera ktere ktery ma mam
    mate mi mohu muzu na nebo o od po pri prosim s se si tak u uz v vam vas ve z za ze
  `),
);

const SHORTEST_STEM = 3;
const LONGEST_ENDING = 5;
/** Czech softens a stem's last letter: zásilka, zásilce; vrátit, vrácení; Praha, Praze. English turns y into i. */
const HARD_LETTERS: Record<string, string[]> = { c: ["k", "t"], z: ["h"], i: ["y"] };

function stemsOf(word: string): string[] {
  if (/\d/.test(word)) return [word];
  const stems = new Set([word, withoutFleetingVowel(word)]);
  for (let cut = word.length - 1; cut >= Math.max(SHORTEST_STEM, word.length - LONGEST_ENDING); cut--) {
    if (!ENDINGS.has(word.slice(cut))) continue;
    const stem = word.slice(0, cut);
    stems.add(stem).add(withoutFleetingVowel(stem));
    if (stem.at(-1) === stem.at(-2)) stems.add(stem.slice(0, -1));
    for (const letter of HARD_LETTERS[stem.slice(-1)] ?? []) stems.add(stem.slice(0, -1) + letter);
  }
  return [...stems];
}

/** Objednávek, objednávky; peněz, peníze. */
function withoutFleetingVowel(stem: string): string {
  return stem.replace(/(?<=..[^aeiouy])(?:e(?=[bkcnz]$)|i(?=z$))/, "");
}
