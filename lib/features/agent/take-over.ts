import type { DecidedRequest, Gap } from "#engine/decision/decide.ts";
import { joinTexts, notYetSaid } from "#engine/decision/one-reply.ts";
import { untrusted } from "#engine/mail/for-models.ts";
import type { TakeOver } from "#engine/steps/agent.ts";
import type { Proposal, StepContext, Variables } from "#engine/steps/step.ts";
import { clipTokens } from "#platform/models/tokens.ts";
import type { Session } from "./session.ts";

/** Undefined for an ordinary mail that fits no category: nothing was done for it, and no branch is about it. */
export function takeOverIn({ takeOver, variables }: StepContext, foundEarlier: Variables): TakeOver | undefined {
  if (!takeOver) return undefined;
  const { cause, upset, requests } = takeOver.decision;
  const nothingFound = Object.keys({ ...variables, ...foundEarlier }).length === 0;
  return cause === "no-branch" && requests.length === 1 && !upset && nothingFound ? undefined : takeOver;
}

const GAPS: Partial<Record<Gap, string>> = {
  "lacks-data": "its branch did not find what it needs",
  "written-back": "they already got our standard text for it, so do not send that again",
};

/** The prompt's sections on what the workflow has done. All that a mail can have shaped is fenced. */
export function handedDown({ decision, written }: TakeOver, { settings }: Session) {
  const share = (fraction: number) => Math.floor(settings.limits.context * fraction);
  const room = Math.floor(share(0.08) / decision.requests.length);
  const lines = decision.requests.map((request, place) => `${place + 1}. ${lineFor(request, room)}`);
  const wanted = decision.cause === "agent-wanted";
  const instructions = [
    "Answer the open requests, and list in leftOpen any that you cannot, or that a colleague must still act on.",
    written &&
      (isRewrite(decision)
        ? "A colleague wants a new reply in place of the one so far, so write all of it."
        : "Your text is joined to the reply so far: write only the rest, and repeat none of it."),
    written &&
      !isRewrite(decision) &&
      `If that reply is wrong for this mail${wanted ? " or a colleague wants it changed" : ""}, write a whole one and set replaces.`,
    decision.upset && "The sender is upset. Begin by responding to that.",
    decision.urgent && "The sender is in a hurry.",
  ];
  return {
    instructions: instructions.filter(Boolean).join(" "),
    requests: untrusted(lines.join("\n")),
    written: written && untrusted(clipTokens(written, share(0.12))),
  };
}

function lineFor({ category, quote, status, gap, problem }: DecidedRequest, room: number): string {
  const why = [gap && GAPS[gap], gap === "lacks-data" && problem?.message].filter(Boolean).join(". ");
  const state = { answered: "Answered", closed: "Needs no reply", settled: "Needs no reply", open: "Open" }[status];
  const half = Math.floor(room / 2);
  return [
    `${state}: ${category ?? "no category"}`,
    quote && `"${clipTokens(quote, half)}"`,
    why && `(${clipTokens(why, half)})`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Whoever gives the agent a mail that the branches have answered in full wants another text, not more of it. */
function isRewrite({ cause, requests }: TakeOver["decision"]): boolean {
  return cause === "agent-wanted" && requests.every(({ status }) => status !== "open");
}

export interface Claimed {
  text: string;
  /** As the prompt numbers the requests. */
  leftOpen?: number[];
  replaces?: boolean;
}

/** The agent's part of the reply, the whole as the customer would read it, and what it leaves open. */
export function partOfReply({ decision, written }: TakeOver, claimed: Claimed, name: string) {
  const replaces = written !== "" && (claimed.replaces ?? isRewrite(decision));
  const kept = replaces ? "" : written;
  const text = notYetSaid(claimed.text, kept, name);
  const owed = decision.requests.flatMap(({ status }, place) =>
    status === "open" || (replaces && status === "answered") ? place : [],
  );
  return {
    text,
    whole: joinTexts(decision.upset ? [text, kept] : [kept, text], name),
    owed,
    // A text that adds nothing has answered nothing.
    coverage: { replaces, leftOpen: owed.filter((place) => !text || claimed.leftOpen?.includes(place + 1)) },
  };
}

/** What a template says in the team's name. What it only repeats from the mail is no better a source than the mail. */
export function ownWordsOf({ text, origins, templateKey, echoes = [] }: Proposal, variables: Variables): string {
  if (!templateKey && origins.includes("model")) return "";
  const picked = Object.values(variables).flatMap(({ origin, value }) => (origin === "model" ? String(value) : []));
  // Blanking a very short value would break the template's own figures.
  return [...echoes, ...picked].reduce((rest, value) => (value.length > 4 ? rest.replaceAll(value, "…") : rest), text);
}
