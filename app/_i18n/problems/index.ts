import { createTranslator } from "next-intl";
import type { Problem } from "#platform/base/errors.ts";
import type { ProblemTexts } from "../messages.ts";
import accounts from "./accounts.ts";
import agent from "./agent.ts";
import assistants from "./assistants.ts";
import data from "./data.ts";
import inbox from "./inbox.ts";
import insights from "./insights.ts";
import knowledge from "./knowledge.ts";
import learning from "./learning.ts";
import lookups from "./lookups.ts";
import mail from "./mail.ts";
import mailbox from "./mailbox.ts";
import requests from "./requests.ts";
import runs from "./runs.ts";
import sending from "./sending.ts";
import steps from "./steps.ts";

export const CZECH: ProblemTexts = {
  ...agent,
  ...assistants,
  ...data,
  ...insights,
  ...inbox,
  ...learning,
  ...knowledge,
  ...mail,
  ...mailbox,
  ...accounts,
  ...requests,
  ...sending,
  ...runs,
  ...lookups,
  ...steps,
};

/**
 * A problem whose code or values have no Czech text stays in English, which still names the cause.
 * The value `lead` is the code of a sentence that comes before its message.
 */
export function inCzech(problem: Problem): Problem {
  const texts = CZECH[problem.code];
  if (!texts) return problem;
  const [own, remedy] = texts;
  const message = [CZECH[problem.values?.lead ?? ""]?.[0] ?? [], own].flat().join(" ");
  const say = createTranslator({
    locale: "cs",
    messages: { message, remedy },
    onError: () => {},
    getMessageFallback: ({ key }) => (key === "message" ? problem.message : problem.remedy),
  });
  return { ...problem, message: say("message", problem.values ?? {}), remedy: say("remedy", problem.values ?? {}) };
}
