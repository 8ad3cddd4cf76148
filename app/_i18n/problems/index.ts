import { createTranslator } from "next-intl";
import type { Problem } from "@/lib/base/errors.ts";
import type { ProblemTexts } from "../messages.ts";
import agent from "./agent.ts";
import assistants from "./assistants.ts";
import data from "./data.ts";
import insights from "./insights.ts";
import lead from "./lead.ts";
import learner from "./learner.ts";
import library from "./library.ts";
import mail from "./mail.ts";
import mailbox from "./mailbox.ts";
import platform from "./platform.ts";
import steps from "./steps.ts";
import team from "./team.ts";

export const CZECH: ProblemTexts = {
  ...agent,
  ...assistants,
  ...data,
  ...insights,
  ...lead,
  ...learner,
  ...library,
  ...mail,
  ...mailbox,
  ...platform,
  ...steps,
  ...team,
};

/** A problem whose code or values have no Czech text stays in English, which still names the cause. */
export function inCzech(problem: Problem): Problem {
  const texts = CZECH[problem.code];
  if (!texts) return problem;
  const [message, remedy] = texts;
  const say = createTranslator({
    locale: "cs",
    messages: { message, remedy },
    onError: () => {},
    getMessageFallback: ({ key }) => (key === "message" ? problem.message : problem.remedy),
  });
  return { ...problem, message: say("message", problem.values ?? {}), remedy: say("remedy", problem.values ?? {}) };
}
