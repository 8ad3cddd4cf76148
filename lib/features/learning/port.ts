import { declines } from "#engine/decision/asking.ts";
import { keywordFinder } from "#engine/steps/keywords.ts";
import type { LearnedPort, Question } from "#engine/steps/ports.ts";
import type { Config } from "#platform/base/config.ts";
import { fold } from "#platform/base/text.ts";
import type { Encoder } from "#platform/encoder/encoder.ts";
import { encodeMail } from "./encoding.ts";
import { bearsOut, isSampled, type KeywordRecord, RECORD_LENGTH, standingOf, takeForRecheck } from "./keyword-trust.ts";
import { Learner } from "./learner.ts";
import { isReadInFull, lastMailId, learnableText, senderOf } from "./reading.ts";

export function learningIsOn(env: Config["env"]): boolean {
  return env.SORTROOM_LEARNING?.trim().toLowerCase() !== "off";
}

/** The learned rung of one flow, with no database: it starts empty and lasts as long as the port does. */
export function learnedInMemory(encoder?: Encoder): LearnedPort {
  const learners = new Map<string, Learner>();
  const records = new Map<string, KeywordRecord>();
  const keyOf = ({ step, keyword }: Question) => JSON.stringify([step, keyword]);
  return {
    async guess(question, canAudit) {
      const learner = learners.get(question.step);
      const record = records.get(keyOf(question)) ?? [];
      return learner && consult(learner, question, { record, canAudit, forReal: true, encoder });
    },
    async learn(question, reading) {
      const { step, categories, mails, keyword } = question;
      const learner = learners.get(step) ?? new Learner(categories);
      learners.set(step, learner);
      const [id, sender] = [lastMailId(mails), senderOf(mails.at(-1)?.replyTo?.address ?? "")];
      const text = learnableText(mails);
      const vector = encoder && (await encodeMail(encoder, learner.saidIn(text)))?.vector;
      learner.teach({ id, text, sender, reading, teacher: "model", vector });
      const record = records.get(keyOf(question)) ?? [];
      if (keyword && isSampled(record, question))
        records.set(keyOf(question), [bearsOut(reading, keyword), ...record].slice(0, RECORD_LENGTH));
    },
  };
}

interface Consultation {
  /** That of the question's keyword. */
  record: KeywordRecord;
  canAudit: boolean;
  forReal: boolean;
  /** Given only where there is time to ask it. */
  encoder?: Encoder;
}

export async function consult(
  learner: Learner,
  question: Question,
  { record, canAudit, forReal, encoder }: Consultation,
): ReturnType<LearnedPort["guess"]> {
  const { mails, care, keyword } = question;
  const [id, text] = [lastMailId(mails), learnableText(mails)];
  if (!isReadInFull(mails) || (keyword && canAudit && isSampled(record, question))) return undefined;
  const trusted = standingOf(record, care) === "trusted";
  const asking = { care, keyword: keyword && { ...keyword, trusted } };
  const byWords = learner.predict(id, text, asking);
  const encoded =
    byWords.verdict === "thin" && encoder && (await encodeMail(encoder, learner.saidIn(text), learner.partsOf(text)));
  const prediction = encoded ? learner.predict(id, text, { ...asking, encoded }) : byWords;
  const { category, margin, verdict } = prediction;
  if (verdict === "unsure" || verdict === "thin" || (verdict === "audit" && canAudit)) return undefined;
  if (keyword?.category === category && isDeclined(keyword.keyword, text)) return undefined;
  if (verdict === "vouched" && canAudit && takeForRecheck(record, question)) return undefined;
  if (keyword && verdict === "vouched") return { category, rung: "rule", detail: { keyword: keyword.keyword } };
  // Either the keyword or the classifier is wrong, and only a keyword that is known to be may be passed over.
  if (keyword && keyword.category !== category && standingOf(record, "thrifty") !== "stopped") return undefined;
  if (forReal) learner.settled(prediction);
  return { category, rung: "learned", detail: { margin: Math.round(margin * 100) / 100, examples: learner.size } };
}

/** "I do not want a refund" has nearly all the words of its opposite. */
function isDeclined(keyword: string, text: string): boolean {
  const folded = fold(text);
  const found = keywordFinder([keyword])(folded);
  return found !== undefined && declines(folded, found.at);
}
