import { type Asked, isOrdinary, type Reading } from "#engine/decision/reading.ts";
import type { Care } from "#engine/steps/ports.ts";
import { Boilerplate } from "./boilerplate.ts";
import { LIMITS } from "./care.ts";
import { Classifier, type Guess } from "./classifier.ts";
import { Confidence } from "./confidence.ts";
import { Coverage, type Lesson } from "./coverage.ts";
import { bandOf, type Result } from "./curves.ts";
import type { Encoded } from "./encoding.ts";
import { type Features, featuresOf, sketchOf } from "./features.ts";
import { Gate } from "./gate.ts";
import { isDrawn } from "./hash.ts";
import { Meanings, together } from "./meanings.ts";
import { type Arrival, type Held, Memory } from "./memory.ts";
import { type Sentence, sentencesOf } from "./reading.ts";
import type { Teacher } from "./schema.ts";

export interface Category {
  name: string;
  description: string;
}

export interface Example {
  /** A later example with the same id replaces the earlier one. */
  id: string;
  text: string;
  sender: string;
  /** If it is `unchecked`, nothing is known but the main category. */
  reading: Reading;
  teacher: Teacher;
  /** It is not like the mail that the rung is now asked about, so it teaches but earns no trust. */
  provesNothing?: boolean;
  /** Its category has been reworded since. */
  outdated?: boolean;
  /** What the encoder makes of it. */
  vector?: Float32Array;
}

interface Asking {
  care?: Care;
  /** The one in the mail. */
  keyword?: { category: string; trusted: boolean };
  encoded?: Encoded;
}

export interface Prediction {
  category: string | null;
  margin: number;
  /**
   * `audit` is a guess good enough to use, but picked to be checked by the model if there is one. `vouched` is one that
   * rests on a trusted keyword. `thin` asks for the mail again, encoded, since its words alone say too little.
   */
  verdict: "settled" | "vouched" | "audit" | "unsure" | "thin";
}

type Judged = Guess & { familiar?: boolean };

const AUDITED_SHARE = 0.02;
/** From here on words are enough, and the encoder is not asked. */
const CLEAR_MARGIN = 0.5;
/** Nor is it asked while the odds of a further request are below this share of their limit. */
const CLEAR_DOUBT = 0.1;
/** A mail this close in meaning to an example of its category is on no new topic. */
const FAMILIAR = 0.7;
/** The label under which a mail is kept that no single category settles. */
const UNUSUAL = -1;
const FITTING = { maxWeights: 12_000_000, replays: 8, softness: 0.35 };
const WEIGHTS = { model: 1, history: 1, person: 4, description: 2, outdated: 0.2 };

/** The learned rung for one set of categories. The same calls in the same order give the same answers. */
export class Learner {
  private readonly labels: (string | null)[];
  private readonly classifier: Classifier;
  private readonly coverage: Coverage;
  private readonly meanings: Meanings;
  private readonly boilerplate = new Boilerplate();
  private readonly memory = new Memory();
  private readonly confidence = new Confidence();
  private readonly gate = new Gate();
  private taught = 0;

  constructor(categories: Category[]) {
    this.labels = [...categories.map(({ name }) => name), null];
    this.classifier = new Classifier(this.labels.length, FITTING);
    this.meanings = new Meanings(this.labels.length);
    this.coverage = new Coverage(this.classifier);
    // A category's own wording is its first example, so mail on a topic not yet seen is less easily taken for another.
    for (const [label, { name, description }] of categories.entries()) {
      const features = this.read(sentencesOf(`${name}\n${description}`));
      this.classifier.add({ features, label, weight: WEIGHTS.description });
      this.coverage.describe({ features, label, weight: WEIGHTS.description });
    }
  }

  get size(): number {
    return this.memory.held.size;
  }

  /** A rough size in memory. */
  get bytes(): number {
    return this.classifier.bytes + this.coverage.bytes + this.meanings.bytes + this.memory.bytes;
  }

  /** Changes nothing. The id decides whether a mail is audited. */
  predict(id: string, text: string, { care = "balanced", keyword, encoded }: Asking = {}): Prediction {
    const limits = LIMITS[care];
    const sentences = sentencesOf(text);
    const byWords = this.classifier.guess(this.read(sentences));
    const hasKeyword = this.labels[byWords.label] === keyword?.category;
    const vouched = hasKeyword && keyword?.trusted;
    const guess: Judged = encoded && !vouched ? this.withMeaning(byWords, encoded.vector) : byWords;
    const [category, margin] = [this.labels[guess.label] ?? null, this.confidence.marginOf(guess)];
    const saying = (verdict: Prediction["verdict"]) => ({ category, margin, verdict });
    // Nearly every example of the category has its keyword, so that alone earns a margin. The other words must fit too.
    if ((hasKeyword || category === keyword?.category) && margin - guess.newWords < limits.keywordFit)
      return saying("unsure");
    if (!encoded && !vouched && this.isThin(byWords)) return saying("thin");
    const candidate = { label: guess.label, margin, familiar: guess.familiar ?? false };
    const trust = vouched ? "sure" : this.gate.trust(candidate, this.mostCategoriesUnseen(), limits);
    if (trust === "unsure") return saying("unsure");
    const byMeaning = ({ hash }: Sentence) => {
      const vector = encoded?.parts.get(hash);
      return vector && this.meanings.of(vector);
    };
    const canEncode = !encoded && !vouched && this.meanings.size > 0;
    const doubt = limits.doubt * (canEncode ? CLEAR_DOUBT : 1);
    // The odds of a further request were fitted on the whole mail's scores by words.
    if (!this.coverage.covers(sentences, { ...byWords, label: guess.label }, doubt, encoded && byMeaning))
      return saying(canEncode ? "thin" : "unsure");
    if (vouched) return saying("vouched");
    return saying(trust === "recheck" || isDrawn(id, AUDITED_SHARE) ? "audit" : "settled");
  }

  /** The sentences of a mail that are not boilerplate. */
  saidIn(text: string): Sentence[] {
    return this.boilerplate.strip(sentencesOf(text));
  }

  /** The parts of a mail whose meaning tells whether it asks for anything more. */
  partsOf(text: string): Sentence[] {
    return this.coverage.partsToEncode(sentencesOf(text));
  }

  /** Tells it that a prediction was used, since its budget of errors is a share of all mail. */
  settled({ margin }: Prediction): void {
    this.gate.countMail(bandOf(margin));
  }

  /** Returns the ids of the examples that are no longer worth keeping, which may include this one. */
  teach({ id, text, sender, reading, teacher, provesNothing, outdated, vector }: Example): string[] {
    this.forget(id);
    // Another version of the flow may still have its category.
    if (!this.labels.includes(reading.requests[0].category)) return [];
    const sentences = sentencesOf(text);
    const features = this.read(sentences);
    if (features.length === 0) return [id];

    const ordinary = isOrdinary(reading);
    const label = ordinary ? this.labels.indexOf(reading.requests[0].category) : UNUSUAL;
    const arrival = { id, label, teacher, sender, sketch: sketchOf(features) };
    const { share, replaces } = this.memory.admit(arrival);
    if (share === 0) return [id];
    if (ordinary && !provesNothing) this.holdTrial(arrival, { features, vector }, share);

    const dropped = replaces.map((held) => this.drop(held));
    const weight = share * WEIGHTS[teacher] * (outdated ? WEIGHTS.outdated : 1);
    const requests = this.coverage.teach(id, sentences, this.lessonFrom(reading, weight));
    const points = (ordinary ? [{ features, label }] : requests).map((one) => this.classifier.add({ ...one, weight }));
    if (ordinary && vector) this.meanings.add(id, { vector, label, weight });
    const hashes = ordinary ? sentences.map(({ hash }) => hash) : [];
    this.memory.add({ ...arrival, features, points, order: this.taught++, sentences: hashes });
    this.boilerplate.add(hashes, label);
    for (let excess = this.memory.excess(); excess; excess = this.memory.excess()) dropped.push(this.drop(excess));
    return dropped;
  }

  forget(id: string): void {
    const held = this.memory.held.get(id);
    if (held) this.drop(held);
  }

  /** The examples most like a text, closest first. */
  similar(text: string, limit: number): { id: string; similarity: number }[] {
    const similarityOf = this.classifier.similarityTo(this.read(sentencesOf(text)));
    return [...this.memory.held.values()]
      .map(({ id, features }) => ({ id, similarity: similarityOf(features) }))
      .filter(({ similarity }) => similarity > 0.05)
      .sort((one, other) => other.similarity - one.similarity)
      .slice(0, limit);
  }

  /** A further request whose category is gone is one that no category covers. */
  private lessonFrom({ requests: [main, ...further], upset, urgent, unchecked }: Reading, weight: number): Lesson {
    const labelled = ({ category, quote }: Asked) => {
      const known = category !== null && this.labels.includes(category);
      return { label: this.labels.indexOf(known ? category : null), known, quote };
    };
    const requests: Lesson["requests"] = [labelled(main), ...further.map(labelled)];
    return { requests, pressing: Boolean(upset || urgent), unchecked: Boolean(unchecked), weight };
  }

  private isThin(byWords: Guess): boolean {
    return this.meanings.size > 0 && this.confidence.marginOf(byWords) < CLEAR_MARGIN;
  }

  /** Trials and predictions both come through here, so one gate judges both kinds of guess. */
  private withMeaning(byWords: Guess, vector: Float32Array): Judged {
    if (!this.isThin(byWords)) return byWords;
    const meant = this.meanings.of(vector);
    const scores = together(byWords.scores, meant.scores);
    const label = scores.indexOf(Math.max(...scores));
    return { ...byWords, scores, label, familiar: (meant.closest[label] ?? 0) >= FAMILIAR };
  }

  private holdTrial(
    { id, label: answer, teacher }: Arrival,
    { features, vector }: { features: Features; vector?: Float32Array },
    weight: number,
  ): void {
    const byWords = this.classifier.guess(features);
    const guess = vector ? this.withMeaning(byWords, vector) : byWords;
    const band = bandOf(this.confidence.marginOf(guess));
    const result = this.resultOf(guess, answer, teacher);
    this.gate.record(id, { guessed: guess.label, answer, band, result, weight, encoded: vector !== undefined });
    this.confidence.record(guess, guess.label === answer, weight);
  }

  private resultOf({ label: guessed, scores }: Guess, answer: number, teacher: Teacher): Result {
    if (guessed === answer) return teacher === "person" ? "confirmed" : "agreed";
    if (teacher === "person" || this.labels[answer] === null) return "sure-miss";
    // A barely known category ranks low even when it is right.
    const known = scores.filter((_, label) => label !== guessed && this.isKnown(label));
    if (!this.isKnown(answer) || known.length < 3) return "miss";
    const ahead = known.filter((score) => score > (scores[answer] ?? 0)).length;
    return ahead >= known.length / 2 ? "far" : "near";
  }

  /** Until then, words that all mail has look like marks of the few categories seen. */
  private mostCategoriesUnseen(): boolean {
    const seen = this.labels.filter((_, label) => this.classifier.examples(label) > 3);
    return seen.length < this.labels.length / 2;
  }

  private isKnown(label: number): boolean {
    return this.labels[label] !== null && this.classifier.examples(label) >= 8;
  }

  private read(sentences: Sentence[]): Features {
    return featuresOf(this.boilerplate.strip(sentences).flatMap(({ words }) => words));
  }

  private drop(held: Held): string {
    for (const point of held.points) this.classifier.remove(point);
    this.coverage.forget(held.id);
    this.meanings.remove(held.id);
    this.boilerplate.remove(held.sentences, held.label);
    this.memory.remove(held);
    this.gate.forget(held.id);
    return held.id;
  }
}
