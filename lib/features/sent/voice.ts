import { languageOf } from "#engine/mail/language.ts";
import { FEWEST_SHARING, standsOut } from "#features/topics/details.ts";
import type { Exchange } from "#features/topics/exchange.ts";
import { mask, oneEach, UNFILLABLE } from "#features/topics/masking.ts";
import { bodyOf, isSlot, type Sentence, SLOT, sentencesOf, slot } from "#features/topics/sentences.ts";
import { isFarewell } from "#features/topics/shared-text.ts";
import { textsIn } from "#platform/base/catalogues.ts";
import { defineMessages } from "#platform/base/languages.ts";
import { commonest } from "#platform/base/lists.ts";
import { phrase } from "#platform/base/phrase.ts";

const WORDING = defineMessages("style-note", {
  greeting: 'Open with "{text}".',
  formal: 'Address them formally ("{text}").',
  familiar: 'Address them informally ("{text}").',
  length: "Write about {count} words, or more if the answer needs it.",
  signOff: 'Close with "{text}".',
  firstName: "first name",
  surname: "surname",
  name: "name",
});

const MOST_LANGUAGES = 4;
/** A greeting or sign-off must be in this share of a language's replies, and a line of the signature in this of all. */
const SHARE = { habit: 0.2, signature: 0.6 };
const LONGEST_SIGN_OFF = 5;
/** Capitalised in a greeting, and yet nobody's name. */
const NO_NAME = /^(?:Mrs?|Ms|Dr|Sir|Madam|Customer|Tag|Morgen|Herr|Frau|Damen|Herren|Madame|Monsieur|Sra?)$/;

const anyOf = (words: string) => new RegExp(`(?<!\\p{L})(?:${words.replaceAll(" ", "|")})(?!\\p{L})`, "u");
/** For each form of address: its pronoun, and the words that show it. */
const ADDRESS: Record<string, Record<"formal" | "familiar", [string, RegExp]>> = {
  cs: {
    formal: ["vy", anyOf("[Vv]á[msš] [Vv]aš\\p{L}+ jste \\p{L}{2,}[eí]te")],
    familiar: ["ty", anyOf("[Tt]ě [Tt]i [Tt]vůj [Tt]voj\\p{L}+ jsi \\p{L}{2,}[eí]š")],
  },
  de: {
    formal: ["Sie", anyOf("Sie Ihnen Ihr\\p{L}*")],
    familiar: ["du", anyOf("[Dd]u [Dd]ir [Dd]ich [Dd]ein\\p{L}*")],
  },
  fr: {
    formal: ["vous", anyOf("[Vv]ous [Vv]otre [Vv]os")],
    familiar: ["tu", anyOf("[Tt]u [Tt]oi [Tt]on [Tt]a [Tt]es")],
  },
};

/** `reply` is the whole text, with its signature. */
type Sent = Pick<Exchange, "mail" | "reply">;

/** The team's habits as a note in the owner's `locale`, and its signature. Either is empty where there is no habit. */
export function voiceOf(sent: Sent[], locale: string): { style: string; signature: string } {
  const replies = oneEach(sent).map(({ mail, reply }) => {
    const { text, signOff, below } = splitEnding(reply);
    return { sentences: mask(text, mail, []).sentences, signOff, below, language: languageOf(`${text}\n${signOff}`) };
  });
  const words = textsIn(locale, WORDING);
  const say = (wording: string, text: string | undefined) => (text ? phrase(wording, { text }).en : []);
  const notes = [...Map.groupBy(replies, ({ language }) => language)]
    .sort((a, b) => b[1].length - a[1].length)
    .flatMap(([language, own]) => (language && own.length >= FEWEST_SHARING ? { language, own } : []))
    .slice(0, MOST_LANGUAGES)
    .map(({ language, own }) => {
      const bodies = own.map(({ sentences }) => bodyOf(sentences));
      const lengths = bodies.map((body) => body.flatMap(({ tokens }) => tokens).length).sort((a, b) => a - b);
      const count = Math.max(10, Math.round((lengths[Math.floor(lengths.length / 2)] ?? 0) / 10) * 10);
      const address = addressIn(bodies, language);
      const name = new Intl.DisplayNames(locale, { type: "language" }).of(language) ?? language;
      return [
        `${name.charAt(0).toUpperCase()}${name.slice(1)}:`,
        say(words.greeting, habitAmong(own.map(({ sentences }) => greetingIn(sentences, words)))),
        address ? say(words[address.form], address.pronoun) : [],
        phrase(words.length, { count: String(count) }).en,
        say(words.signOff, habitAmong(own.map(({ signOff }) => signOff))),
      ]
        .flat()
        .join(" ");
    });
  return { style: notes.join("\n"), signature: signatureAmong(replies.map(({ below }) => below)) };
}

/** A reply's own text, its sign-off, and the lines below that. */
function splitEnding(reply: string) {
  const [written = "", ...delimited] = reply.replaceAll("\r", "").split(/^-- ?$/m);
  const lines = written.trim().split("\n");
  const at = lines.findLastIndex((line, position) => position > 0 && isSignOff(line));
  const below = [...(at < 0 ? [] : lines.slice(at + 1)), ...delimited.flatMap((part) => part.split("\n"))];
  return {
    text: (at < 0 ? lines : lines.slice(0, at)).join("\n"),
    signOff: lines[at]?.trim() ?? "",
    below: below.map((line) => line.trim()).filter(Boolean),
  };
}

function isSignOff(line: string): boolean {
  const [only, ...more] = sentencesOf(line);
  if (!only || more.length > 0 || only.tokens.length > LONGEST_SIGN_OFF) return false;
  return isFarewell(only);
}

function greetingIn([first]: Sentence[], words: Record<"firstName" | "surname" | "name", string>): string {
  if (first?.part !== "greeting") return "";
  // Masking misses a name that is inflected or shortened.
  const names = first.tokens.filter((token, at) => !isSlot(token) && standsOut(token, at) && !NO_NAME.test(token));
  return names
    .reduce((text, name) => text.replace(name, slot("name")), first.text)
    .replace(SLOT, (_, expression: string) => {
      const part = expression === UNFILLABLE ? "surname" : expression.endsWith("first") ? "firstName" : "name";
      return `[${words[part]}]`;
    });
}

function habitAmong(texts: string[]): string | undefined {
  const same = commonest(texts.filter(Boolean));
  return same.length >= Math.max(FEWEST_SHARING, texts.length * SHARE.habit) ? same[0] : undefined;
}

function addressIn(bodies: Sentence[][], language: string) {
  const forms = ADDRESS[language];
  if (!forms) return undefined;
  const showing = ([, pattern]: [string, RegExp]) =>
    bodies.filter((body) => body.some(({ text }) => pattern.test(text))).length;
  const form = showing(forms.familiar) > showing(forms.formal) ? "familiar" : "formal";
  return showing(forms[form]) >= FEWEST_SHARING ? ({ form, pronoun: forms[form][0] } as const) : undefined;
}

/** The lines that most replies end with. One colleague's name does not sign for the whole team. */
function signatureAmong(endings: string[][]): string {
  const uses = Map.groupBy(
    endings.flatMap((lines) => [...new Set(lines)]),
    (line) => line,
  );
  const fewest = Math.max(FEWEST_SHARING, endings.length * SHARE.signature);
  const shared = endings.map((lines) => lines.filter((line) => (uses.get(line)?.length ?? 0) >= fewest).join("\n"));
  return commonest(shared.filter(Boolean))[0] ?? "";
}
