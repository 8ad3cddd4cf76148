import { isCourtesy } from "#features/topics/courtesy.ts";
import { FEWEST_SHARING } from "#features/topics/details.ts";
import type { Exchange } from "#features/topics/exchange.ts";
import { groupsIn } from "#features/topics/grouping.ts";
import { type Masked, mask, oneEach, orderNumberIn } from "#features/topics/masking.ts";
import { nameFrom, tellingWords } from "#features/topics/names.ts";
import { recommend } from "#features/topics/recommend.ts";
import { bodyOf, isSlot, sentencesOfTemplate } from "#features/topics/sentences.ts";
import { answerIn, saidIn, stockSentences } from "#features/topics/topics.ts";
import { commonest } from "#platform/base/lists.ts";
import { mapInSlices } from "#platform/base/slices.ts";

export interface GeneralAnswer<One> {
  /** Made only of words that several of the correspondents wrote. */
  question: string;
  /** One for each language, the commonest first. */
  wordings: string[];
  exchanges: One[];
}

type Read<One> = Masked & Pick<Exchange, "mail" | "hasFile"> & { exchange: One };

/**
 * What several correspondents asked and were told alike, commonest first. An answer must pass for a template, and so
 * says nothing of one customer. Among `strays` are the questions that come too seldom to be a topic.
 */
export async function generalAnswersIn<One extends Exchange>(
  topics: One[][],
  strays: One[],
): Promise<GeneralAnswer<One>[]> {
  const read = (exchanges: One[]) =>
    mapInSlices(exchanges, (exchange): Read<One> => {
      const { mail, reply, hasFile } = exchange;
      return { exchange, mail, hasFile, ...mask(reply, mail, orderNumberIn(mail)) };
    });
  const [large, rest] = [await mapInSlices(topics, read), await read(strays)];
  const small = await groupsIn(rest.map(saidIn));
  const [usual] = commonest([...topics.flat(), ...strays].map(domainOf));
  // What only the people of one company were told may be that company's own terms.
  const isWidespread = (group: Read<One>[]) =>
    group.length >= FEWEST_SHARING && new Set(group.map(domainOf)).size + Number(domainOf(group[0]) === usual) > 1;
  const groups = [...large, ...small.map((positions) => positions.flatMap((at) => rest[at] ?? []))]
    .map((all) => ({ all, used: oneEach(all) }))
    .filter(({ used }) => isWidespread(used))
    .sort((a, b) => b.used.length - a.used.length);

  const grouped = new Set(groups.flatMap(({ all }) => all));
  const telling = await tellingWords(
    groups.map(({ used }) => used.map(({ mail }) => mail)),
    rest.flatMap((one) => (grouped.has(one) ? [] : one.mail)),
  );
  const isStock = await stockSentences(groups.map(({ used }) => used));
  const questions = new Set<string>();
  const answers = await mapInSlices([...groups.entries()], async ([at, { all, used }]) => {
    const { template, translations } = await recommend(used, isStock);
    const asked = telling[at];
    // With only single words in common, they asked different things and were put off alike.
    const askedAlike = asked && (asked.question || asked.phrases[0]?.includes(" "));
    if (!template || !standsAlone(template) || !askedAlike) return [];
    return {
      question: nameFrom(asked, questions, ""),
      wordings: [template, ...Object.values(translations).filter(standsAlone)].map(answerIn),
      exchanges: all.map(({ exchange }) => exchange),
    };
  });
  return answers.flat();
}

const domainOf = (one?: Pick<Exchange, "mail">) => one?.mail.replyTo?.address.split("@").at(-1)?.toLowerCase();

/** Whether the answer needs no customer's name or order to be filled in. */
function standsAlone(template: string): boolean {
  const answer = bodyOf(sentencesOfTemplate(template)).filter((sentence) => !isCourtesy(sentence));
  return answer.length > 0 && !answer.some(({ tokens }) => tokens.some(isSlot));
}
