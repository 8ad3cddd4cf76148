import { asks, saysNothing, soundsUpset } from "#engine/decision/asking.ts";
import { coreOf, likenessTo, placeRequests, type Request, type Seen } from "./attribution.ts";
import { Boilerplate, MEANT } from "./boilerplate.ts";
import { Classifier, type Guess, type Point } from "./classifier.ts";
import { doubtAbout, isUnknown, type Signs } from "./doubt.ts";
import { type Features, featuresOf } from "./features.ts";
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

const MAX_WEIGHTS = 6_000_000;
/** Bounds the time that a long mail takes to learn. */
const MOST_PARTS = 5;
const ALIKE = 0.25;
const LIKELY_ASIDE = 0.4;
const WELL_KNOWN = 0.7;
const RECENT_LESSONS = 200;
/** Where mail never asks for two things, doubt is mostly unfounded, and weighs this much. */
const LEAST_CONCERN = 0.15;
const FULL_CONCERN_SHARE = 0.1;

/**
 * Learns what each sentence of a mail is: a request of some category or of none, a sign of anger or haste, or an aside
 * that asks for nothing. From that it judges whether one category accounts for all of a mail.
 */
export class Coverage {
  private readonly classifier: Classifier;
  private readonly wholeMails: Classifier;
  private readonly boilerplate = new Boilerplate();
  private readonly taught = new Map<string, { points: Point[]; plain: number[]; meant: number[]; label: number }>();
  /** Whether each had more than one request. */
  private readonly recent = new Map<string, boolean>();
  private readonly pressing: number;
  private readonly aside: number;

  /** It has the labels of `wholeMails`, which helps it to tell which sentence is which, and two more. */
  constructor(wholeMails: Classifier) {
    this.wholeMails = wholeMails;
    this.pressing = wholeMails.labels;
    this.aside = wholeMails.labels + 1;
    this.classifier = new Classifier(wholeMails.labels + 2, MAX_WEIGHTS);
  }

  get bytes(): number {
    return this.classifier.bytes;
  }

  describe(category: Omit<Point, "pull">): void {
    this.classifier.add(category);
  }

  /** Whether the guessed category is all that the mail asks for, at odds better than `limit`. */
  covers(sentences: Sentence[], { label, scores }: Guess, limit: number): boolean {
    let room = limit / this.concern();
    const passes = (part: Part) => {
      if (saysNothing(part.words)) return true;
      const signs = this.signsOf(part, label);
      room -= doubtAbout(part, signs, scores[label] ?? 0);
      return room > 0 && !isUnknown(part, signs);
    };
    const said = wholeSentences(sentences).filter(({ hash }) => !this.boilerplate.has(hash));
    return said.every(passes) && said.flatMap(partsWithin).every(passes) && !soundsUpset(said.map(({ text }) => text));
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
    const plain = ordinary ? all.filter(({ text }) => !(unchecked && (asks(text) || soundsUpset([text])))) : [];
    const meant = ordinary ? [] : labelled.map(({ part }) => part);
    const taught = { points, plain: hashesOf(plain), meant: hashesOf(meant), label: requests[0].label };
    this.taught.set(id, taught);
    this.boilerplate.add(taught.plain, taught.label);
    this.boilerplate.add(taught.meant, MEANT);
    if (!unchecked) this.recent.set(id, requests.length > 1);
    const [oldest = ""] = this.recent.keys();
    if (this.recent.size > RECENT_LESSONS) this.recent.delete(oldest);
    return ordinary || pressing ? [] : points.map(({ features, label }) => ({ features, label }));
  }

  forget(id: string): void {
    const taught = this.taught.get(id);
    if (!taught) return;
    for (const point of taught.points) this.classifier.remove(point);
    this.boilerplate.remove(taught.plain, taught.label);
    this.boilerplate.remove(taught.meant, MEANT);
    this.taught.delete(id);
    this.recent.delete(id);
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

  private withoutBoilerplate(parts: Seen[]): Seen[] {
    return parts.filter(({ hash }) => !this.boilerplate.has(hash));
  }

  private see(part: Part): Seen {
    const features = featuresOf(part.words);
    const { scores } = this.classifier.guess(features);
    const likeness = this.wholeMails.guess(features).scores.map((score, label) => (score + (scores[label] ?? 0)) / 2);
    return { ...part, features, likeness, aside: scores[this.aside] ?? 0 };
  }

  private signsOf({ words }: Part, label: number): Signs {
    const { scores, newWords } = this.classifier.guess(featuresOf(words));
    const rival = scores.reduce(
      (most, score, at) => (at === label || at === this.aside ? most : Math.max(most, score)),
      -1,
    );
    return { own: scores[label] ?? 0, rival, aside: scores[this.aside] ?? 0, newWords };
  }

  /** How much doubt weighs, by how often mail here has lately asked for several things. It starts out in full. */
  private concern(): number {
    const several = this.recent.values().reduce((sum, had) => sum + Number(had), 0);
    const share = (several + 2) / (this.recent.size + 2);
    return Math.max(LEAST_CONCERN, Math.min(1, share / FULL_CONCERN_SHARE));
  }
}

const hashesOf = (parts: Part[]) => parts.map(({ hash }) => hash);
