import type { Proposal } from "#engine/steps/step.ts";
import { fold, wordsOf } from "#platform/base/text.ts";

const HELLO =
  /^(?:hello|hi|hey|dear|greetings|good (?:morning|afternoon|evening|day)|dobr[ye] (?:den|vecer|rano)|ahoj|zdravi\p{L}+|vazen\p{L}+|mil[ya]|hezky den|hallo|guten \p{L}+|sehr geehrte\p{L}*|liebe\p{L}?|bonjour|hola|buongiorno|dzien dobry)(?!\p{L})/u;
const ADDRESSEE =
  /^(?:, (?=X|pan[eí] ))?(?: ?(?:\p{Lu}[\p{L}'-]*\.?|there|customer|or|pan[eí]|zákazn\p{L}+)){0,4}(?:[,!:.]|(?=\n))\s*/u;
const FAREWELL =
  /^(?:(?:with )?(?:best|kind|warm|warmest) (?:regards|wishes)|regards|best|all the best|(?:yours )?sincerely|yours(?: faithfully| truly)?|cheers|(?:many )?thanks(?: again)?|thank you|s (?:\p{L}+ )?pozdravem|s pranim \p{L}+ \p{L}+|s uctou|(?:hezky|pekny|krasny) den(?: preje)?|dekuj\p{L}+|mit \p{L}+ gru\p{L}+|viele gru\p{L}+|cordialement|saludos)(?:,|[.!]?$)/u;
const LONGEST_GREETING = 70;
const MOST_SIGN_OFF_LINES = 6;
const LONGEST_SIGN_OFF = 600;

interface Letter {
  greeting: string;
  body: string;
  signOff: string;
}

/** The texts as one letter: the first greeting, each body, and the fullest sign-off. `name` is the recipient's. */
export function joinTexts(texts: string[], name: string): string {
  const distinct = [...new Set(texts.map((text) => text.trim()))].filter(Boolean);
  if (distinct.length < 2) return distinct[0] ?? "";
  const letters = distinct.map((text) => takeApart(text, name));
  const greeting = letters.find((letter) => letter.greeting)?.greeting ?? "";
  const signOff = fullest(letters.map((letter) => letter.signOff));
  const isBorrowed = !letters[0]?.greeting;
  const bodies = withoutRepeats(letters.map(({ body }) => body)).map((body, position) =>
    // In Czech, the sentence that a greeting opens goes on in lower case.
    position === 0 && !isBorrowed && letters[0]?.body.startsWith(body) ? body : capitalised(body),
  );
  // Another text's sentence cannot go on from it, and lowering its first word might spoil a name.
  const opening = isBorrowed ? greeting.replace(/,[ \t]*$/, ",\n\n") : greeting;
  return opening + [...bodies, signOff].filter(Boolean).join("\n\n");
}

/** One proposal in place of several. It always waits for approval, and stands for none of its templates alone. */
export function joinProposals(parts: Proposal[], name: string): Proposal {
  const all = <Item>(pick: (part: Proposal) => Item[] | Item | undefined) => [
    ...new Set(parts.flatMap((part) => pick(part) ?? [])),
  ];
  return {
    kind: "reply",
    text: joinTexts(
      all(({ text }) => text),
      name,
    ),
    automatic: false,
    origins: all(({ origins }) => origins),
    echoes: all(({ echoes }) => echoes),
    attachments: all(({ attachments }) => attachments),
    notes: {
      reason: all(({ notes }) => notes?.reason).join(" ") || undefined,
      sources: all(({ notes }) => notes?.sources),
      warnings: all(({ notes }) => notes?.warnings),
      templates: all(({ templateKey, notes }) => templateKey ?? notes?.templates),
    },
  };
}

/** The text without the sentences that `written` has already. Empty if only its greeting and sign-off are left. */
export function notYetSaid(text: string, written: string, name: string): string {
  const sentencesOf = (body: string) => body.split(/(?=\S)(?:(?<=[.!?]\s+)|(?<=\n)(?!\p{Ll}))/u);
  const keyOf = (sentence: string) => wordsOf(sentence).join(" ");
  const said = new Set(sentencesOf(takeApart(written.trim(), name).body).map(keyOf).filter(Boolean));
  const { greeting, body, signOff } = takeApart(text, name);
  const sentences = sentencesOf(body);
  const kept = sentences.filter((sentence) => !said.has(keyOf(sentence)));
  if (kept.length === sentences.length) return text;
  const rest = kept.join("").trim();
  return rest && `${greeting}${rest}\n\n${signOff}`.trim();
}

function takeApart(text: string, name: string): Letter {
  const greeting = greetingOf(text, name);
  const rest = text.slice(greeting.length);
  const body = rest.slice(0, signOffStart(rest)).trim();
  // A text that is all courtesy has still said something.
  return body ? { greeting, body, signOff: rest.slice(body.length).trim() } : { greeting, body: rest, signOff: "" };
}

/** With the space after it. In any language, a short first line that ends in a comma is one. */
function greetingOf(text: string, name: string): string {
  // The name is the sender's to choose, and may hold a comma or be long.
  const named = name ? text.indexOf(name) : -1;
  const nameLength = named >= 0 && named < LONGEST_GREETING && !/[\n.!?]/.test(text.slice(0, named)) ? name.length : 0;
  const masked = nameLength ? text.replace(name, "X") : text;
  const line = /^[^\n.!?]{1,70},[ \t]*\n\s*/.exec(masked)?.[0];
  const hello = HELLO.exec(fold(masked))?.[0];
  const addressee = hello ? ADDRESSEE.exec(masked.slice(hello.length))?.[0] : undefined;
  const opening = addressee === undefined ? "" : masked.slice(0, hello?.length) + addressee;
  const found = line && wordsOf(line).length <= (opening ? 6 : 3) ? line : opening;
  return text.slice(0, found.length + (nameLength && named < found.length ? nameLength - 1 : 0));
}

/** The earliest farewell after which only short lines follow, or else a last paragraph shaped like one. */
function signOffStart(text: string): number {
  const isSignature = (tail: string) => {
    const lines = tail.trim().split(/\n+/);
    return lines.length <= MOST_SIGN_OFF_LINES && lines.every((line) => isNameLike(line));
  };
  for (const { index } of text.matchAll(/(?<=\n|[.!?] )\S/g)) {
    if (text.length - index > LONGEST_SIGN_OFF) continue;
    const [first = "", ...others] = text.slice(index).split("\n");
    const farewell = FAREWELL.exec(fold(first.trim()))?.[0];
    const opens =
      farewell ??
      (text[index - 1] === "\n" && /^(?:-- ?|[^.!?]{2,30},)$/.test(first) && others.length > 0 ? first : undefined);
    if (opens && isSignature([first.slice(opens.length), ...others].join("\n"))) return index;
  }
  return text.length;
}

/** A line with a number, an address or a link in it is more than courtesy, so it stays whichever is chosen. */
function fullest(signOffs: string[]): string {
  const [chosen = "", ...others] = signOffs.toSorted((one, other) => other.length - one.length);
  const facts = others
    .flatMap((other) => other.split("\n"))
    .filter((line) => /[\d@:]|\.\p{L}/u.test(line) && !chosen.includes(line));
  return [chosen, ...new Set(facts)].join("\n").trim();
}

/** A name, a role, an address or a number, and no sentence. */
function isNameLike(line: string): boolean {
  const words = line.trim().split(/\s+/);
  return (
    words.length <= 8 &&
    !/[?]/.test(line) &&
    (words.length <= 3 || /\p{Lu}|\./u.test(words.at(-1)?.slice(0, -1) ?? "") || !/[.!]$/.test(line))
  );
}

/** A line that opens several texts is said once at the start, and one that closes several, once at the end. */
function withoutRepeats(bodies: string[]): string[] {
  // Looking ahead first reads a long run of spaces only once.
  const split = bodies.map((body) => body.split(/(?=\S)(?<=[.!?]\s+|\n)/));
  const same = (one = "", other = "") => fold(one).trim() === fold(other).trim();
  return split
    .map((sentences, position) => {
      const kept = [...sentences];
      const [earlier, later] = [split.slice(0, position), split.slice(position + 1)];
      if (kept.length > 1 && earlier.some((other) => same(other[0], kept[0]))) kept.shift();
      if (kept.length > 1 && later.some((other) => same(other.at(-1), kept.at(-1)))) kept.pop();
      return kept.join("").trim();
    })
    .filter((body, position, all) => all.findIndex((other) => same(other, body)) === position);
}

/** An address or a link keeps its case. */
function capitalised(text: string): string {
  return text.replace(/^\p{Ll}(?=\p{Ll}*(?:[,!?]|\.?\s|\.?$))/u, (letter) => letter.toUpperCase());
}
