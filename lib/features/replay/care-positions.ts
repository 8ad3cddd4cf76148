import type { Reading } from "#engine/decision/reading.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { classify, questionFor } from "#engine/steps/classify.ts";
import type { Care, Ports } from "#engine/steps/ports.ts";
import type { StepContext } from "#engine/steps/step.ts";
import { learnedInMemory } from "#features/learning/port.ts";
import { mapInSlices } from "#platform/base/slices.ts";

/** A mail that a Sort step has sorted. */
export interface SortedMail {
  id: string;
  mail: Mail;
  /** What the model said, if it was asked. */
  answer: Reading | undefined;
  /** What a person said, or else the model, or else the keyword or the learned rung. */
  reading: Reading;
  /** A person or the model has read it. */
  checked: boolean;
}

/** `more` and `upset` are half answers: the category is right, and its branch is not enough. */
type Fault = "wrong" | "more" | "upset";

interface Slip {
  messageId: string;
  fault: Fault;
  /** What it would have been sorted as, and by whom; and what it asks for. */
  got: (string | null)[];
  rung: "rule" | "learned" | "model";
  asks: (string | null)[];
}

export const POSITIONS: Care[] = ["thrifty", "balanced", "careful", "always-ask"];
const MOST_EXAMPLES = 10;
/** The quick part of the step only needs to know that there is a model. */
const NEVER_ASKED = {} as NonNullable<Ports["model"]>;

type Settings = ReturnType<typeof classify.settings.parse>;
type Place = Pick<StepContext, "step" | "mailbox"> & { learning: boolean };

/**
 * What one position of `care` would have done to these mails, oldest first. The real learner has been taught them, and
 * would flatter itself; so a new one meets each mail unseen, and is told only about those that it passes up.
 */
export async function positionOf(care: Care, step: Settings, mails: SortedMail[], { learning, ...place }: Place) {
  const settings = { ...step, care };
  const learned = learning && care !== "always-ask" ? learnedInMemory() : undefined;
  const slips: Slip[] = [];
  const counts = { calls: 0, unchecked: 0 };
  await mapInSlices(mails, async ({ id, mail, answer, reading, checked }) => {
    const context: StepContext = {
      ...{ ...place, mail, unanswered: [mail], variables: {}, note: undefined, now: mail.date },
      arrival: { rung: "rule", outcome: undefined },
      ports: { learned, model: NEVER_ASKED },
    };
    const result = await classify.run(settings, context);
    const asked = "work" in result;
    if (asked) {
      counts.calls++;
      await learned?.learn(questionFor(settings, context), reading);
    } else if (!checked) counts.unchecked++;

    const got = asked ? answer : { requests: [{ category: result.category ?? null }] };
    const fault = checked && got && faultIn(got, reading);
    const rung = asked ? "model" : result.rung === "learned" ? "learned" : "rule";
    if (fault) slips.push({ messageId: id, fault, rung, got: namesIn(got), asks: namesIn(reading) });
  });
  const wrong = slips.filter(({ fault }) => fault === "wrong").length;
  return {
    care,
    ...counts,
    wrong,
    halfAnswered: slips.length - wrong,
    examples: slips.slice(-MOST_EXAMPLES).reverse(),
  };
}

type Read = { requests: { category: string | null }[]; upset?: boolean };

const namesIn = ({ requests }: Read) => requests.map(({ category }) => category);

function faultIn(got: Read, truth: Read): Fault | undefined {
  const [found, asks] = [new Set(namesIn(got)), new Set(namesIn(truth))];
  if (!found.isSubsetOf(asks)) return "wrong";
  if (found.size < asks.size) return "more";
  return truth.upset && !got.upset ? "upset" : undefined;
}
