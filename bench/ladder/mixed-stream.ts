import { type Reading, readingOf } from "#engine/decision/reading.ts";
import { fill, pick, type Random, randomFrom, shuffled } from "../../test/ladder/shop-mail.ts";
import { labelsOf, type Row } from "./streams.ts";

interface MixedMail {
  subject: string;
  text: string;
  truth: Reading;
  /** What the scripted model says about it. */
  answer: Reading;
}

export interface Style {
  /** The constants were chosen on one half of a set's categories, with its own small talk and joiners. */
  half: "tuning" | "held-out" | "all";
  /** How two texts are put together: as sentences, as one sentence, or with nothing to mark the place. */
  joined: "sentences" | "one sentence" | "unpunctuated";
  /** How often the model names a wrong category, and how often it overlooks a second request. */
  wrong?: number;
  quotes?: boolean;
  mails?: number;
}

const CATEGORIES = 20;
const SMALL_TALK_SHARE = 0.4;

const HABITS = {
  tuning: {
    openings: [
      "{Hi|Hello|Hey} {team|there|all|folks},",
      "{I hope|Hope} {you are well|all is well with you|you had a good weekend|your week is going fine}.",
      "{Sorry|Apologies} {to bother you|for the long mail|for writing so late}.",
      "I have been {a customer|with you|using your app} {for years|since last spring|for a few months}.",
    ],
    closings: [
      "{Thanks|Thank you|Many thanks} {in advance|for your help|a lot|for your time}.",
      "Have a {nice|great|lovely} {day|weekend|evening}!",
      "{I look forward|Looking forward} to {your reply|hearing from you}.",
      "Could you get back to me {soon|this week|when you can}?",
    ],
    between: [" ", " ", "\n\n", " Also, ", " One more thing: "],
    within: [" and ", " and also ", ", ", ", plus "],
  },
  "held-out": {
    openings: [
      "{Good morning|Good afternoon|Dear Sir or Madam|Greetings},",
      "{Happy|Wishing you a good} {Monday|Friday|new year}{!|.}",
      "{My sister|A colleague|My neighbour} {recommended you|told me about you} and I {like it so far|am glad of it}.",
      "It is {raining|snowing|very hot} here {today|again}, so I am {catching up on chores|staying in}.",
      "How are you {doing|all today|keeping}?",
    ],
    closings: [
      "{Much appreciated|Cheers for now|All the best to you}.",
      "{Keep up the good work|You have always been kind|No rush at all}{.|!}",
      "I {appreciate|am grateful for} {any help|your patience|whatever you can do}.",
      "Sent from my {phone|tablet}",
    ],
    between: [" ", " ", "\n", " And another question. ", " Besides that, ", "\nP.S. "],
    within: [" and ", "; ", " - ", " and while I am at it ", ", and then ", " also "],
  },
};

/**
 * A tenth of the mails ask for two known things, and a tenth for a known and an unknown one. Half of the rest say one
 * thing in two texts, so that length tells nothing.
 */
export function mixedStream(rows: Row[], style: Style, seed: number): { labels: string[]; mails: MixedMail[] } {
  const random = randomFrom(seed);
  const inHalf = (_: string, at: number) => style.half === "all" || at % 2 === (style.half === "tuning" ? 0 : 1);
  const topics = shuffled(labelsOf(rows).filter(inHalf), random);
  const labels = topics.slice(0, Math.min(CATEGORIES, Math.floor(topics.length * 0.75)));
  const draw = dealer(rows, random);
  const habits = HABITS[style.half === "tuning" ? "tuning" : "held-out"];
  const sometimes = (patterns: string[]) => (random() < SMALL_TALK_SHARE ? fill(pick(patterns, random), random) : "");
  const other = (than: string) => pick(labels.toSpliced(labels.indexOf(than), 1), random);
  const errs = () => random() < (style.wrong ?? 0);

  const mails = Array.from({ length: style.mails ?? 2000 }, (): MixedMail => {
    const [kind, main] = [random(), pick(labels, random)];
    const second = kind < 0.1 ? other(main) : kind < 0.2 ? pick(topics.slice(labels.length), random) : main;
    const texts = kind < 0.6 ? [draw(main), draw(second)] : [draw(main)];
    const request = (category: string | null, at: number) => ({ category, quote: style.quotes ? texts[at] : "" });
    const also = second === main ? [] : [request(labels.includes(second) ? second : null, 1)];
    const body = join(shuffled(texts, random), style.joined, habits, random);
    return {
      subject: pick(["A question", "Help", "", "My account"], random),
      text: [sometimes(habits.openings), body, sometimes(habits.closings)].join(pick([" ", "\n\n"], random)).trim(),
      truth: { requests: [...readingOf(main).requests, ...also] },
      answer: { requests: [request(errs() ? other(main) : main, 0), ...(errs() ? [] : also)] },
    };
  });
  return { labels, mails };
}

function join([first = "", second]: string[], joined: Style["joined"], habits: typeof HABITS.tuning, random: Random) {
  const bare = (text: string) => text.toLowerCase().replace(/[.,;!?]/g, "");
  if (joined === "unpunctuated") return bare(`${first} ${second ?? ""}`);
  if (!second) return first;
  if (joined === "sentences") return first + pick(habits.between, random) + second;
  return first.replace(/[.!?\s]+$/, "") + pick(habits.within, random) + second.replace(/^\p{Lu}(?=\p{Ll})/u, bare);
}

/** No text comes twice until its category has run out. */
function dealer(rows: Row[], random: Random): (label: string) => string {
  const byLabel = Map.groupBy(rows, ({ label }) => label);
  const decks = new Map<string, Row[]>();
  return (label) => {
    if (!decks.get(label)?.length) decks.set(label, shuffled(byLabel.get(label) ?? [], random));
    return decks.get(label)?.pop()?.text.trim() ?? "";
  };
}
