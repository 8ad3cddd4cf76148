import type { Proposal } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import { asTyped, joined, type Phrase, phrase } from "#platform/base/phrase.ts";
import { clip } from "#platform/base/text.ts";
import { type DecidedRequest, type Decision, openRequests } from "./decide.ts";

/** Why the mail took its route, in one plain sentence. */
export function explain(decision: Decision): Phrase {
  const { route, cause, requests, agent } = decision;
  const topics = joined(requests.map(nameOf), ", ");
  if (cause === "no-reply-needed") return phrase("The flow settles it with no reply.");
  if (cause === "several-requests")
    return phrase("It asks for several things ({topics}), and the flow has a branch for each.", { topics });
  if (cause === "one-request") {
    if (requests[0]?.category === null) return phrase("The flow's own steps answer it.");
    return phrase("It asks for one thing, and the branch for {topics} answers it.", { topics });
  }
  const why = whyNotWorkflow(decision);
  if (route === "agent") {
    const helped = requests.some(({ by }) => by === "workflow") && cause !== "agent-wanted";
    if (helped) return phrase("{why}, so the agent adds to the flow's text.", { why });
    return phrase("{why}, so the agent answers.", { why });
  }
  if (agent === "absent") return phrase("{why}, and no agent can take over, so it needs a person.", { why });
  if (agent) return phrase("{why}, and the agent could not answer it all, so it needs a person.", { why });
  return phrase("{why}, so it needs a person.", { why });
}

function whyNotWorkflow({ cause, requests, unchecked }: Decision): Phrase {
  const request = requests.find(({ gap }) => gap === cause);
  const topic = request ? nameOf(request) : asTyped("");
  const sorted = typeof request?.category === "string";
  switch (cause) {
    case "upset":
      return phrase("The sender is upset");
    case "agent-wanted":
      return phrase("A colleague asked for the agent");
    case "written-back":
      return phrase("They wrote back after the template");
    case "lacks-data":
      if (sorted) return phrase("The branch for {topic} did not find what it needs", { topic });
      return phrase("The flow did not find what it needs");
    case "waits":
      return phrase("The branch for {topic} waits before it answers", { topic });
    case "failed":
      return phrase("A step could not finish");
    case "for-agent":
      if (sorted) return phrase("The flow gives {topic} to the agent", { topic });
      return phrase("The flow leads it to the agent");
    case "for-people":
      if (request?.problem?.code === MISSED.code) return phrase("A colleague found a request that the reply missed");
      if (sorted) return phrase("The flow keeps {topic} for people", { topic });
      return phrase("The flow hands it over");
    default:
      if (requests.length === 1) return phrase("No category fits it");
      if (unchecked) return phrase("It seems to ask for more than its keyword covers");
      return phrase("It also asks for something that has no branch");
  }
}

function nameOf({ category }: DecidedRequest): Phrase {
  return category === null ? phrase("something else") : phrase("“{text}”", { text: asTyped(category) });
}

/** What a draft leaves unanswered. It warns the approver, and keeps the mail in view once the draft has gone. */
export function stillOpen(decision: Decision): Problem | undefined {
  const open = openRequests(decision);
  const remedy = "Answer it, or mark it as settled.";
  const names = open.map(({ quote, category }) => quote ?? category).filter(Boolean);
  if (names.length > 0) {
    const requests = clip(names.map((name) => `“${name}”`).join(", "), 300);
    return { code: "requests-open", message: `This is not answered: ${requests}`, remedy, values: { requests } };
  }
  if (open.length > 0) return { code: "request-open", message: "Part of the mail is not answered.", remedy };
  if (decision.route !== "person" || decision.requests.some(({ status }) => status === "settled")) return undefined;
  if (!decision.upset) return undefined;
  const message = "The sender is upset, and a template may not be enough.";
  return { code: "sender-upset", message, remedy: "Read the mail, and answer it in your own words." };
}

/** Whether this warning or hand-over names requests that are still open. */
export const leavesOpen = ({ code }: Problem) => code === "requests-open" || code === "request-open";

export const MISSED: Problem = {
  code: "request-missed",
  message: "The reply missed this request.",
  remedy: "Answer it, or mark it as settled.",
};

/** What changes in a reply to a mail with an aside that nothing has checked: it waits, and says why. */
export function markedFor(aside: string | undefined, { notes }: Proposal): Partial<Proposal> | undefined {
  if (aside === undefined) return undefined;
  const message = `Only a keyword chose this reply, and the mail also says: “${aside}”`;
  const warning = { code: "aside-unchecked", message, remedy: "Check that it needs no answer.", values: { aside } };
  return { automatic: false, notes: { ...notes, warnings: [warning, ...(notes?.warnings ?? [])] } };
}
