import { Boilerplate } from "./boilerplate.ts";
import { Classifier, type Guess } from "./classifier.ts";
import { Confidence } from "./confidence.ts";
import { bandOf, type Result } from "./curves.ts";
import { type Features, featuresOf, sketchOf } from "./features.ts";
import { Gate } from "./gate.ts";
import { hashOf } from "./hash.ts";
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
  /** Null is "none of these". */
  category: string | null;
  teacher: Teacher;
  /** It is not like the mail that the rung is now asked about, so it teaches but earns no trust. */
  provesNothing?: boolean;
  /** Its category has been reworded since. */
  outdated?: boolean;
}

export interface Prediction {
  category: string | null;
  margin: number;
  /** `audit` is a guess good enough to use, but picked to be checked by the model if there is one. */
  verdict: "settled" | "audit" | "unsure";
}

const AUDITED_SHARE = 0.02;
const WEIGHTS = { model: 1, person: 4, description: 2, outdated: 0.2 };

/** The learned rung for one set of categories. The same calls in the same order give the same answers. */
export class Learner {
  private readonly labels: (string | null)[];
  private readonly classifier: Classifier;
  private readonly boilerplate = new Boilerplate();
  private readonly memory = new Memory();
  private readonly confidence = new Confidence();
  private readonly gate = new Gate();
  private taught = 0;

  constructor(categories: Category[]) {
    this.labels = [...categories.map(({ name }) => name), null];
    this.classifier = new Classifier(this.labels.length);
    // A category's own wording is its first example, so mail on a topic not yet seen is less easily taken for another.
    for (const [label, { name, description }] of categories.entries()) {
      const features = this.read(sentencesOf(`${name}\n${description}`));
      this.classifier.add({ features, label, weight: WEIGHTS.description });
    }
  }

  get size(): number {
    return this.memory.held.size;
  }

  /** A rough size in memory. */
  get bytes(): number {
    return this.classifier.bytes + this.memory.bytes;
  }

  /** Changes nothing. The id decides whether a mail is audited, so asking again about it is no new draw. */
  predict(id: string, text: string): Prediction {
    const guess = this.classifier.guess(this.read(sentencesOf(text)));
    const margin = this.confidence.marginOf(guess);
    const trust = this.gate.trust(guess.label, margin, this.mostCategoriesUnseen());
    const audited = trust === "recheck" || hashOf(id) / 2 ** 32 < AUDITED_SHARE;
    return {
      category: this.labels[guess.label] ?? null,
      margin,
      verdict: trust === "unsure" ? "unsure" : audited ? "audit" : "settled",
    };
  }

  /** Tells it that a prediction was used, since its budget of errors is a share of all mail. */
  settled({ margin }: Prediction): void {
    this.gate.countMail(bandOf(margin));
  }

  /** Returns the ids of the examples that are no longer worth keeping, which may include this one. */
  teach({ id, text, sender, category, teacher, provesNothing, outdated }: Example): string[] {
    this.forget(id);
    const label = this.labels.indexOf(category);
    // Another version of the flow may still have its category.
    if (label < 0) return [];
    const sentences = sentencesOf(text);
    const features = this.read(sentences);
    if (features.length === 0) return [id];

    const arrival = { id, label, teacher, sender, sketch: sketchOf(features) };
    const { share, replaces } = this.memory.admit(arrival);
    if (share === 0) return [id];
    if (!provesNothing) this.holdTrial(arrival, features, share);

    const dropped = replaces.map((held) => this.drop(held));
    const weight = share * WEIGHTS[teacher] * (outdated ? WEIGHTS.outdated : 1);
    const point = this.classifier.add({ features, label, weight });
    const held = { ...arrival, point, order: this.taught++, sentences: sentences.map(({ hash }) => hash) };
    this.memory.add(held);
    this.boilerplate.add(held.sentences, label);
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
      .map(({ id, point }) => ({ id, similarity: similarityOf(point.features) }))
      .filter(({ similarity }) => similarity > 0.05)
      .sort((one, other) => other.similarity - one.similarity)
      .slice(0, limit);
  }

  private holdTrial({ id, label: answer, teacher }: Arrival, features: Features, weight: number): void {
    const guess = this.classifier.guess(features);
    const band = bandOf(this.confidence.marginOf(guess));
    this.gate.record(id, { guessed: guess.label, answer, band, result: this.resultOf(guess, answer, teacher), weight });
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
    this.classifier.remove(held.point);
    this.boilerplate.remove(held.sentences, held.label);
    this.memory.remove(held);
    this.gate.forget(held.id);
    return held.id;
  }
}
