import { clip, fold, oneLine } from "#platform/base/text.ts";
import { asks, type Topic } from "./asking.ts";
import { type Asked, LONGEST_QUOTE, stemsOf } from "./reading.ts";

/** Shorter words are found in every sentence. */
const TELLING_STEM = 4;

/**
 * Gives each request the words that make it. A model's quote counts only if it stands in the mail, since a person will
 * take it for the sender's. Failing that, a request gets the sentence most like its category, or one that asks.
 */
export function withQuotes<Requests extends Asked[]>(
  requests: Requests,
  sentences: string[],
  topics: Map<string, Topic>,
): Requests {
  const written = sentences.join(" ");
  const quotes = requests.map(({ quote = "" }) =>
    /\p{L}{2}/u.test(quote) && written.includes(oneLine(quote)) ? oneLine(quote) : "",
  );
  const free = new Set(sentences.filter((sentence) => !quotes.some((quote) => quote && overlap(quote, sentence))));
  const place = (score: (sentence: string, category: string | null) => number) => {
    for (const [position, { category }] of requests.entries()) {
      if (quotes[position]) continue;
      let best = { sentence: "", score: 0 };
      for (const sentence of free) {
        const own = score(sentence, category);
        if (own > 0 && (own > best.score || (own === best.score && !asks(best.sentence) && asks(sentence))))
          best = { sentence, score: own };
      }
      quotes[position] = best.sentence;
      free.delete(best.sentence);
    }
  };
  place((sentence, category) => (category === null ? 0 : likeness(sentence, topics.get(category))));
  place((sentence) => Number(asks(sentence)));
  return requests.map(({ category }, position) => {
    const quote = quotes[position];
    return quote ? { category, quote: clip(quote, LONGEST_QUOTE) } : { category };
  }) as Requests;
}

export const overlap = (one: string, other: string) => one.includes(other) || other.includes(one);

function likeness(sentence: string, topic: Topic | undefined): number {
  if (!topic) return 0;
  if (topic.find(fold(sentence))) return 100;
  return new Set(stemsOf(sentence).filter((stem) => stem.length >= TELLING_STEM && topic.stems.has(stem))).size;
}
