import type { LearnedPort, Question } from "#engine/steps/ports.ts";
import type { Config } from "#platform/base/config.ts";
import { Learner } from "./learner.ts";
import { learnableText, senderOf } from "./reading.ts";

export function learningIsOn(env: Config["env"]): boolean {
  return env.SORTROOM_LEARNING?.trim().toLowerCase() !== "off";
}

/** The learned rung of one flow, with no database: it starts empty and lasts as long as the port does. */
export function learnedInMemory(): LearnedPort {
  const learners = new Map<string, Learner>();
  return {
    async guess(question, canAudit) {
      const learner = learners.get(question.step);
      return learner && consult(learner, question, { canAudit, forReal: true });
    },
    async learn({ step, categories, mails }, { requests: [{ category }] }) {
      const learner = learners.get(step) ?? new Learner(categories);
      learners.set(step, learner);
      const { fingerprint: id = "", replyTo } = mails.at(-1) ?? {};
      const sender = senderOf(replyTo?.address ?? "");
      learner.teach({ id, text: learnableText(mails), sender, category, teacher: "model" });
    },
  };
}

export function consult(
  learner: Learner,
  { mails }: Question,
  { canAudit, forReal }: { canAudit: boolean; forReal: boolean },
): Awaited<ReturnType<LearnedPort["guess"]>> {
  const prediction = learner.predict(mails.at(-1)?.fingerprint ?? "", learnableText(mails));
  const { category, margin, verdict } = prediction;
  if (verdict === "unsure" || (verdict === "audit" && canAudit)) return undefined;
  if (forReal) learner.settled(prediction);
  return { category, rung: "learned", detail: { margin: Math.round(margin * 100) / 100, examples: learner.size } };
}
