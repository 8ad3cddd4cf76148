import { factsIn, unsupportedFacts } from "#engine/steps/facts.ts";
import type { DraftNotes } from "#engine/steps/step.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Draft } from "./schema.ts";

type Wording = Pick<Draft, "subject" | "text">;

const NOTHING = { subject: "", text: "", notes: {} };

/**
 * The notes for what an assistant or a token wrote. The agent's reason and sources spoke for another text, so they go,
 * and every amount, link, date or number that the draft did not already hold on good grounds is marked.
 */
export function notesOnProgramText(
  after: Wording,
  { name }: Author,
  before: Wording & Pick<Draft, "notes"> = NOTHING,
): DraftNotes {
  const { reason: _reason, sources: _sources, warnings = [], ...notes } = before.notes;
  const whole = ({ subject, text }: Wording) => `${subject}\n${text}`;
  const marked = (some: typeof warnings, fact: string) => some.some(({ quote }) => quote === fact);
  const standing = warnings.filter(({ quote }) => !quote || whole(after).includes(quote));
  const grounded = factsIn(whole(before)).flatMap(({ quote }) => (marked(warnings, quote) ? [] : quote));
  const added = unsupportedFacts(whole(after), grounded, Date.now())
    .filter(({ quote }) => !marked(standing, quote))
    .map(({ quote }) => ({
      code: "added-fact",
      message: `${name} put in "${quote}", and nothing here backs it.`,
      remedy: "Check it before you approve.",
      values: { quote, by: name },
      quote,
    }));
  return { ...notes, warnings: [...standing, ...added] };
}
