import { shortHash } from "#platform/base/hash.ts";
import type { Category, Example } from "./learner.ts";
import { senderOf } from "./reading.ts";
import type { LearnedExample } from "./schema.ts";

/** The wording of an example that was taught before the step was worded at all, and so holds for any. */
export const ANY_WORDING = "any";

/** A step's categories as they are worded in one version of its flow. Their order does not matter. */
export class Wording {
  readonly categories: Category[];
  readonly key: string;

  constructor(categories: Category[]) {
    this.categories = categories.toSorted((one, other) => (one.name < other.name ? -1 : 1));
    this.key = shortHash(JSON.stringify(this.categories.map(({ name, description }) => [name, description])));
  }

  /** What "none of these" means changes with every category. Empty for a category with no description. */
  meaningOf(category: string | null): string {
    if (category === null) return this.key;
    const description = this.categories.find(({ name }) => name === category)?.description;
    return description ? shortHash(description) : "";
  }

  accepts({ wording }: Pick<LearnedExample, "wording">): boolean {
    return wording === this.key || wording === ANY_WORDING;
  }

  /** A stored example as it applies to these categories, which may have changed since. */
  exampleFrom(row: LearnedExample): Example {
    const category = this.presentNameOf(row);
    const [main, ...further] = row.reading?.requests ?? [];
    return {
      id: row.id,
      text: row.text,
      sender: senderOf(row.address),
      teacher: row.teacher,
      reading: { ...row.reading, requests: [{ ...main, category }, ...further], unchecked: !row.reading },
      provesNothing: row.byKeyword || !this.accepts(row),
      outdated: row.wording !== ANY_WORDING && row.meaning !== this.meaningOf(category),
    };
  }

  /** A category that was only renamed is known by its description. */
  private presentNameOf({ category, meaning }: LearnedExample): string | null {
    if (category === null || !meaning || this.categories.some(({ name }) => name === category)) return category;
    return this.categories.find(({ name }) => this.meaningOf(name) === meaning)?.name ?? category;
  }
}
