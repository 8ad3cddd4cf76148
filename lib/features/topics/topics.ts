import { spread } from "#platform/base/lists.ts";
import { phrase } from "#platform/base/phrase.ts";
import { mapInSlices } from "#platform/base/slices.ts";
import { clip, fold, oneLine } from "#platform/base/text.ts";
import { isCourtesy } from "./courtesy.ts";
import { FEWEST_SHARING } from "./details.ts";
import type { Exchange } from "./exchange.ts";
import { groupsIn, type Said } from "./grouping.ts";
import { type Masked, mask, oneEach, orderNumberIn } from "./masking.ts";
import { type Encode, joinedByMeaning } from "./meaning.ts";
import { nameFrom, tellingWords } from "./names.ts";
import { askedIn } from "./phrases.ts";
import { byLanguage, type Recommendation, recommend } from "./recommend.ts";
import { bodyOf, type Sentence, SLOT, sentencesOfTemplate } from "./sentences.ts";
import { wordsIn } from "./wording.ts";

export interface Topic<One = Exchange> extends Recommendation {
  name: string;
  description: string;
  /** Newest first, as given. */
  exchanges: One[];
  /** The newest of them, which shaped neither its template nor its name. */
  heldBack: One[];
  correspondents: number;
}

export interface Finding {
  /** Whether to leave each topic's newest fifth unused, so that a flow can be tried on mail that it has not seen. */
  holdBack?: boolean;
  encode?: Encode;
}

/** Fewer correspondents than this are not worth a branch. */
const FEWEST_CORRESPONDENTS = 8;
const FEWEST_TO_HOLD_BACK = 15;
const MOST_NAMED_FROM = 100;

/** The recurring topics, largest first, among exchanges given newest first. It leaves the event loop free as it goes. */
export async function topicsIn<One extends Exchange>(
  exchanges: One[],
  { holdBack, encode }: Finding = {},
): Promise<Topic<One>[]> {
  const read = await mapInSlices(exchanges, (exchange) => {
    const { mail, reply, hasFile, values = orderNumberIn(mail) } = exchange;
    return { exchange, mail, hasFile, ...mask(reply, mail, values) };
  });
  const said = await mapInSlices(read, saidIn);
  const byWords = await groupsIn(said);
  const groups = (encode ? await joinedByMeaning(byWords, said, encode) : byWords).flatMap((positions) => {
    const all = positions.flatMap((at) => read[at] ?? []);
    const correspondents = oneEach(all).length;
    const held = holdBack && correspondents >= FEWEST_TO_HOLD_BACK ? Math.floor(all.length / 5) : 0;
    return correspondents < FEWEST_CORRESPONDENTS ? [] : { all, held, correspondents, used: oneEach(all.slice(held)) };
  });
  const grouped = new Set(groups.flatMap(({ all }) => all));
  const telling = await tellingWords(
    await mapInSlices(
      groups,
      ({ used }) => byLanguage(spread(used, MOST_NAMED_FROM))[0]?.[1].map(({ mail }) => mail) ?? [],
    ),
    read.flatMap((one) => (grouped.has(one) ? [] : one.mail)),
  );
  const stockBeside = await stockSentences(groups.map(({ used }) => used));
  const names = new Set<string>();
  return mapInSlices([...groups.entries()], async ([at, { all, held, used, correspondents }]) => {
    const advice = await recommend(used, stockBeside);
    const own = telling[at] ?? { phrases: [] };
    const members = all.map(({ exchange }) => exchange);
    return {
      ...advice,
      name: nameFrom(own, names, wordsIn(advice.language).topic),
      description: describe(own.phrases, advice),
      exchanges: members,
      heldBack: members.slice(0, held),
      correspondents,
    };
  });
}

export function saidIn({ mail, sentences }: Masked & Pick<Exchange, "mail">): Said {
  return { question: withoutCourtesies(askedIn(mail)), answer: withoutCourtesies(bodyOf(sentences)) };
}

function withoutCourtesies(sentences: Sentence[]): string[] {
  const telling = sentences.filter((sentence) => !isCourtesy(sentence));
  return (telling.length > 0 ? telling : sentences).map(({ text }) => text.replace(SLOT, " "));
}

/** A sentence that the team writes on many topics answers none of them. */
export async function stockSentences(topics: Masked[][]): Promise<(sentence: Sentence) => boolean> {
  const spreads = new Map<string, number>();
  await mapInSlices(topics, (replies) => {
    for (const key of new Set(replies.flatMap(({ sentences }) => sentences.map(({ text }) => fold(text)))))
      spreads.set(key, (spreads.get(key) ?? 0) + 1);
  });
  return ({ text }) => (spreads.get(fold(text)) ?? 0) >= Math.max(FEWEST_SHARING, topics.length / 3);
}

/** The answer itself, on one line. */
export function answerIn(template: string): string {
  const body = bodyOf(sentencesOfTemplate(template)).filter((sentence) => !isCourtesy(sentence));
  return oneLine(body.map(({ text }) => text.replace(SLOT, "[$1]")).join(" "));
}

function describe(phrases: string[], { template, language }: Recommendation): string {
  const { answered, says } = wordsIn(language);
  const parts = [...(template ? [answered] : []), ...(phrases.length > 0 ? [says] : [])];
  const said = phrases.map((one) => `"${one}"`).join(", ");
  return phrase(parts.join(" "), { gist: clip(answerIn(template ?? ""), 240), said }).en;
}
