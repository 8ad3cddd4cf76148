import { asks, soundsUpset } from "#engine/decision/asking.ts";
import { coreOf, likenessTo, placeRequests, type Request, type Seen } from "./attribution.ts";
import { Boilerplate, MEANT } from "./boilerplate.ts";
import { Classifier, type Guess, type Point } from "./classifier.ts";
import { soundsHurried } from "./courtesy.ts";
import { doubtsWithin, isUnknown, type Signs } from "./doubt.ts";
import { type Features, featuresOf } from "./features.ts";
import { Habits } from "./habits.ts";
import type { Meant } from "./meanings.ts";
import { type Part, partsWithin, wholeSentences } from "./parts.ts";
import type { Sentence } from "./reading.ts";

/** What is known of a mail. With `unchecked`, that is only its main request. */
export interface Lesson {
  requests: [Request, ...Request[]];
  /** Its sender is upset or in a hurry. */
  pressing: boolean;
  unchecked: boolean;
  weight: number;
}

type Labelled = { part: Seen; label: number; alsoLabel?: number; share?: number };

/** Its labels are guesses, so it is fitted more loosely than the classifier of whole mails. */
const FITTING = { maxWeights: 6_000_000, replays: 4, softness: 1 };
/** Bounds the time that a long mail takes to learn. */
const MOST_PARTS = 5;
/** A longer mail hardly ever says one thing only, and would take the longest to judge. */
const MOST_WORDS = 180;
const ALIKE = 0.25;
const LIKELY_ASIDE = 0.4;
const WELL_KNOWN = 0.7;
/** An angry question has most of the words of a calm one, so a little likeness is enough. */
const LIKELY_PRESSING = 0.25;
/** Meaning lets more unknown wording through, so where second requests are common its odds count double. */
const MEANING_CAUTION = 2;

/**
 * Learns what each sentence of a mail is: a request of some category or of none, a sign of anger or haste, or an aside
 * that asks for nothing. From that it judges whether one category accounts for all of a mail.
 */
export class Coverage {
  private readonly classifier: Classifier;
  private readonly wholeMails: Classifier;
  private readonly boilerplate = new Boilerplate();
  private readonly taught = new Map<string, { points: Point[]; plain: number[]; meant: number[]; label: number }>();
  private readonly habits = new Habits();
  private readonly pressing: number;
  private readonly aside: number;

  /** It has the labels of `wholeMails`, which helps it to tell which sentence is which, and two more. */
  constructor(wholeMails: Classifier) {
    this.wholeMails = wholeMails;
    this.pressing = wholeMails.labels;
    this.aside = wholeMails.labels + 1;
    this.classifier = new Classifier(wholeMails.labels + 2, FITTING);
  }

  get bytes(): number {
    return this.classifier.bytes;
  }

  describe(category: Omit<Point, "pull">): void {
    this.classifier.add(category);
  }

  /** Whether the guessed category is all that the mail asks for, at odds better than `limit`. */
  covers(sentences: Sentence[], guess: Guess, limit: number, byMeaning?: (part: Part) => Meant | undefined): boolean {
    const said = this.withoutBoilerplate(wholeSentences(sentences));
    if (said.reduce((sum, { words }) => sum + words.length, 0) > MOST_WORDS) return false;
    const texts = said.map(({ text }) => text);
    if (soundsUpset(texts) || (texts.some(soundsHurried) && !this.habits.hasteMeansNothing())) return false;
    // A lone sentence is the whole mail, which was found to be known already.
    const known = said.length === 1 ? said[0] : undefined;
    const doubtAbout = doubtsWithin(guess);
    const concern = this.habits.concern();
    const ofMeaning = Math.max(1, MEANING_CAUTION * concern);
    let room = limit / concern;
    const passes = (part: Part) => {
      const signs = this.signsOf(part, guess.label, part === known ? undefined : byMeaning?.(part));
      // The gate has weighed the meaning of a lone sentence, so only its pieces can add doubt.
      if (part !== known || !byMeaning) room -= doubtAbout(part, signs) * (signs.meaning ? ofMeaning : 1);
      return room > 0 && signs.pressing < LIKELY_PRESSING && (part === known || !isUnknown(part, signs));
    };
    return said.every(passes) && said.flatMap(partsWithin).every(passes);
  }

  /** The sentences and clauses that it would judge by meaning too. A blind cut means nothing by itself. */
  partsToEncode(sentences: Sentence[]): Part[] {
    const said = this.withoutBoilerplate(wholeSentences(sentences));
    return [...said, ...said.flatMap(partsWithin).filter(({ cut }) => cut === "clause")];
  }

  /** Returns the words of each request, where the mail has several and they could be placed. */
  teach(id: string, sentences: Sentence[], lesson: Lesson): { features: Features; label: number }[] {
    const { requests, pressing, unchecked, weight } = lesson;
    const all = wholeSentences(sentences).map((sentence) => this.see(sentence));
    const ordinary = requests.length === 1 && !pressing;
    const labelled = ordinary ? this.labelOrdinary(all, lesson) : this.labelUnusual(all, lesson);
    const points = labelled
      .slice(0, MOST_PARTS)
      .map(({ part: { features }, share = 1, ...labels }) =>
        this.classifier.add({ features, ...labels, weight: weight * share }),
      );
    // A vague question can recur under several categories too, but then it is all that its mail says.
    const said = this.withoutBoilerplate(all);
    const meant = ordinary ? (said.length === 1 ? said : []) : labelled.map(({ part }) => part);
    const mayMatter = (part: Seen) =>
      meant.includes(part) || (unchecked && (asks(part.text) || soundsUpset([part.text])));
    const plain = ordinary ? all.filter((part) => !mayMatter(part)) : [];
    const taught = { points, plain: hashesOf(plain), meant: hashesOf(meant), label: requests[0].label };
    this.taught.set(id, taught);
    this.boilerplate.add(taught.plain, taught.label);
    this.boilerplate.add(taught.meant, MEANT);
    const soundedHurried = sentences.some(({ text }) => soundsHurried(text));
    if (!unchecked) this.habits.add(id, { several: requests.length > 1, soundedHurried, pressing });
    return ordinary || pressing ? [] : points.map(({ features, label }) => ({ features, label }));
  }

  forget(id: string): void {
    const taught = this.taught.get(id);
    if (!taught) return;
    for (const point of taught.points) this.classifier.remove(point);
    this.boilerplate.remove(taught.plain, taught.label);
    this.boilerplate.remove(taught.meant, MEANT);
    this.taught.delete(id);
    this.habits.forget(id);
  }

  /** Each sentence of a mail with one calm request is either that request or an aside. */
  private labelOrdinary(all: Seen[], { requests: [request], unchecked }: Lesson): Labelled[] {
    const { label } = request;
    const core = coreOf(this.withoutBoilerplate(all), request);
    if (!core) return [];
    // Any of its other sentences may be a request that nobody was asked about.
    if (unchecked) return [{ part: core, label }];
    const others = all.filter((part) => part !== core && part.aside < WELL_KNOWN);
    const labelled = others.map((part): Labelled => {
      if (this.boilerplate.has(part.hash)) return { part, label: this.aside };
      if (likenessTo(part, label) > ALIKE) return { part, label };
      // Other mail will settle which: true small talk is never the core of one.
      return part.aside > LIKELY_ASIDE
        ? { part, label: this.aside }
        : { part, label, alsoLabel: this.aside, share: 0.5 };
    });
    return [{ part: core, label }, ...labelled];
  }

  /** Nothing in such a mail is learned as an aside, and nothing in a pressing one as a category. */
  private labelUnusual(all: Seen[], { requests, pressing }: Lesson): Labelled[] {
    const said = this.withoutBoilerplate(all).filter(({ aside }) => aside < 0.5);
    if (!pressing) {
      const placed = placeRequests(said, requests, (part) => this.see(part));
      return [...placed].map(([part, { label }]) => ({ part, label }));
    }
    const isRequest = (part: Seen) => requests.some(({ label }) => likenessTo(part, label) > ALIKE);
    const odd = said.filter((part) => !isRequest(part));
    return (odd.length > 0 ? odd : said.length > 0 ? said : all).map((part) => ({ part, label: this.pressing }));
  }

  private withoutBoilerplate<One extends Part>(parts: One[]): One[] {
    return parts.filter(({ hash }) => !this.boilerplate.has(hash));
  }

  private see(part: Part): Seen {
    const features = featuresOf(part.words);
    const { scores } = this.classifier.guess(features);
    const likeness = this.wholeMails.guess(features).scores.map((score, label) => (score + (scores[label] ?? 0)) / 2);
    return { ...part, features, likeness, aside: scores[this.aside] ?? 0 };
  }

  private signsOf({ words }: Part, label: number, meant?: Meant): Signs {
    const { scores, newWords } = this.classifier.guess(featuresOf(words));
    const bestRival = (among: Float64Array) =>
      among.reduce((most, score, at) => (at < this.pressing && at !== label ? Math.max(most, score) : most), -1);
    const [own = 0, pressing = 0, aside = 0] = [label, this.pressing, this.aside].map((at) => scores[at]);
    const meaning = meant && {
      own: meant.scores[label] ?? 0,
      closestOwn: meant.closest[label] ?? 0,
      closestRival: bestRival(meant.closest),
    };
    return { own, rival: bestRival(scores), pressing, aside, newWords, meaning };
  }
}

const hashesOf = (parts: Part[]) => parts.map(({ hash }) => hash);
