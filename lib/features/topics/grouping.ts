import { mapInSlices } from "#platform/base/slices.ts";
import { wordsOf } from "#platform/base/text.ts";
import { Sum, vectorsOf } from "./vectors.ts";

/** What was asked and answered in one exchange, sentence by sentence. */
export interface Said {
  question: string[];
  answer: string[];
}

interface Cluster {
  members: number[];
  questions: Sum;
  answers: Sum;
}

type Score = (one: Cluster, other: Cluster) => number;

const SAME_ANSWER = 0.7;
const SAME_BUT_FOR_DETAILS = 0.55;
const SAME_QUESTION = 0.6;
/** The surest joins come first, so that the doubtful ones are judged on more mail. */
const SAME_TOPIC = [1.2, 1.05, 0.95, 0.87, 0.8, 0.8];
/** How alike two questions on one topic usually are, until a cluster is large enough to tell. */
const USUAL_LIKENESS = 0.2;
const INDEXED_FEATURES = 12;
const MOST_PER_FEATURE = 40;
const MOST_COMPARED = 12;
const FEWEST_JUDGED = 6;
const ECHO = 4;

/**
 * Groups exchanges by topic, as positions in `said`, largest first and down to single ones. Questions that got the same answer go together
 * first. Single questions say little, but such groups of them can be compared, whatever their answers' wording.
 */
export async function groupsIn(said: Said[]): Promise<number[][]> {
  const [questions, answers] = await vectorsOf(
    said.map(({ question }) => question),
    await mapInSlices(said, withoutEchoes),
  );
  const single = (at: number): Cluster => ({
    members: [at],
    questions: Sum.of(questions.slice(at, at + 1)),
    answers: Sum.of(answers.slice(at, at + 1)),
  });
  const everything = new Sum();
  const singles = await mapInSlices([...said.keys()], (at) => {
    const cluster = single(at);
    everything.add(cluster.questions);
    return cluster;
  });
  const isOneTopic = ({ questions }: Cluster) => questions.within() >= 1.8 * questions.outside(everything) + 0.025;

  const sameAnswer: Score = (one, other) => one.answers.cosine(other.answers);
  let clusters = await gather(singles, sameAnswer, SAME_ANSWER);
  clusters = await gather(clusters, (one, other) => (isSmall(one) ? sameAnswer(one, other) : 0), SAME_BUT_FOR_DETAILS);
  for (const least of SAME_TOPIC.slice(0, -2))
    clusters = await gather(clusters, (one, other) => (isSmall(one) ? 0 : sameTopic(one, other)), least);
  // "We will look into it" is said to all sorts of questions, and joins none of them.
  clusters = clusters.flatMap((cluster) =>
    isSmall(cluster) || isOneTopic(cluster)
      ? cluster
      : cluster.members.map((at) => ({ ...single(at), answers: new Sum() })),
  );
  for (const least of SAME_TOPIC) clusters = await gather(clusters, sameTopic, least);
  // Much the same question is a topic too, however freely it is answered.
  const { small = [], large = [] } = Object.groupBy(clusters, (cluster) => (isSmall(cluster) ? "small" : "large"));
  const alike = await gather(small, (one, other) => one.questions.across(other.questions), SAME_QUESTION);
  clusters = await gather([...large, ...alike], sameTopic, 0.9);
  return clusters
    .flatMap((cluster) =>
      isSmall(cluster) || (isOneTopic(cluster) && hasGrounds(cluster))
        ? [cluster.members.sort((a, b) => a - b)]
        : cluster.members.map((at) => [at]),
    )
    .sort((a, b) => b.length - a.length);
}

const isSmall = ({ members }: Cluster) => members.length < FEWEST_JUDGED;

/** A word or two in common, as strays can have, make no topic unless the answers agree too. */
const hasGrounds = ({ questions, answers }: Cluster) => answers.within() >= 0.15 || questions.within() >= 0.8;

/** An answer that repeats the question is no second piece of evidence. */
function withoutEchoes({ question, answer }: Said): string[] {
  const runsIn = (words: string[]) => words.map((_, at) => words.slice(at, at + ECHO).join(" ")).slice(0, 1 - ECHO);
  const asked = new Set(runsIn(question.flatMap(wordsOf)));
  return answer.map((sentence) => {
    const words = wordsOf(sentence);
    const starts = runsIn(words).flatMap((run, at) => (asked.has(run) ? at : []));
    return starts.length === 0
      ? sentence
      : words.filter((_, at) => !starts.some((start) => start <= at && at < start + ECHO)).join(" ");
  });
}

/** A few questions prove little, and need their answers' support. */
function sameTopic(one: Cluster, other: Cluster): number {
  const fewest = Math.min(one.members.length, other.members.length);
  const asked = one.questions.sameness(other.questions, USUAL_LIKENESS);
  // One wording's dozen questions may differ from the rest of their topic by chance. Two large groups do not.
  const weight = fewest < 20 ? Math.min(1.13, 0.47 + 0.08 * fewest) : 1;
  return asked * weight + one.answers.cosine(other.answers) ** 1.5;
}

/** Largest first, each cluster joins the best of those before it. An index keeps the comparisons to a few each. */
async function gather(clusters: Cluster[], score: Score, least: number): Promise<Cluster[]> {
  const kept: Cluster[] = [];
  const index = new Map<number, Cluster[]>();
  const bySize = clusters.toSorted((a, b) => b.members.length - a.members.length);
  await mapInSlices(bySize, (cluster) => {
    const keys = [
      ...cluster.questions.heaviest(INDEXED_FEATURES),
      ...cluster.answers.heaviest(INDEXED_FEATURES).map((feature) => -1 - feature),
    ];
    const hits = new Map<Cluster, number>();
    for (const key of keys)
      for (const other of index.get(key) ?? []) hits.set(other, (hits.get(other) ?? 0) + (key < 0 ? 2 : 1));
    const [best] = [...hits]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_COMPARED)
      .map(([other]) => ({ other, score: score(cluster, other) }))
      .sort((a, b) => b.score - a.score);
    const home = best && best.score >= least ? best.other : cluster;
    if (home === cluster) kept.push(cluster);
    else {
      for (const member of cluster.members) home.members.push(member);
      home.questions.add(cluster.questions);
      home.answers.add(cluster.answers);
    }
    for (const key of keys) {
      const listed = index.get(key) ?? [];
      if (listed.length < MOST_PER_FEATURE && !listed.includes(home)) index.set(key, [...listed, home]);
    }
  });
  return kept;
}
