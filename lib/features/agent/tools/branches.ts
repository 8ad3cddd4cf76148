import { tool } from "ai";
import { z } from "zod";
import type { Branch, BranchRun } from "#engine/steps/agent.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { ownWordsOf } from "../take-over.ts";
import { requireInMail } from "./lookups.ts";
import { argumentsOf, type Output, traits } from "./tool.ts";

const WITHHELD = {
  acts: "It gives no text, since that depends on an action which was not taken and which only a colleague can take.",
  "sent-before": "It gives no text, since they already got that in this conversation.",
  "no-text": "It has no text for this mail.",
};
/** Of all the branches together, in characters. */
const DESCRIPTIONS = 1600;

/** One tool for all of a flow's branches. Only the agent itself may call it, since a result can end its work. */
export function branchTool(branches: Branch[]) {
  const lines = branches.map(({ name, description, takes }) => {
    const gist = clip(oneLine(description), Math.max(20, Math.floor(DESCRIPTIONS / branches.length)));
    return `${name}${takes.length > 0 ? ` (${takes.join(", ")})` : ""}${gist && `: ${gist}`}`;
  });
  const names = branches.flatMap(({ takes }) => takes);
  const value = z.preprocess((given) => (typeof given === "number" ? String(given) : given), z.string().trim());
  const values = z
    .strictObject(Object.fromEntries(names.map((name) => [name, value.optional()])))
    .optional()
    .describe("Exactly as the mail has them");
  return tool({
    description: `Runs a branch of the team's workflow, and gives you its approved text to use and what it found. It changes nothing. The branches:\n${lines.join("\n")}`,
    ...traits({ kind: "own", timed: true, outside: true }),
    inputSchema: argumentsOf({ branch: z.enum(branches.map(({ name }) => name)), ...(names.length > 0 && { values }) }),
    async execute(input, { context: { agent } }): Promise<Output> {
      const given = Object.entries(input.values ?? {}).filter((entry): entry is [string, string] => !!entry[1]);
      for (const [, written] of given) await requireInMail(agent, written);
      const branch = branches.find(({ name }) => name === input.branch) as Branch;
      return outputOf(branch.name, await branch.run(Object.fromEntries(given)));
    },
  });
}

function outputOf(name: string, run: BranchRun): Output {
  if ("forPeople" in run)
    return { text: "The flow gives this to a person.", trusted: true, ending: { problem: run.forPeople } };
  const found = Object.entries(run.found).map(([key, { value, origin }]) => ({
    line: `${key}: ${JSON.stringify(value)}`,
    origin,
  }));
  const rows = found.flatMap(({ line, origin }) => (origin === "lookup" ? line : []));
  const reply = "reply" in run ? run.reply : undefined;
  const followUps = "reply" in run ? run.followUps : [];
  const { attachments = [], templateKey } = reply ?? {};
  const text = [
    reply && `Its text:\n${reply.text}\n`,
    attachments.length > 0 && "Its files will go with your reply.",
    followUps.length > 0 && "A colleague follows it up once your reply has gone.",
    "withheld" in run && WITHHELD[run.withheld],
    "problem" in run && `It stopped: ${run.problem.message}`,
    found.length > 0 && `Found:\n${found.map(({ line }) => line).join("\n")}`,
  ];
  const excerpt = clip(oneLine(reply?.text ?? rows.join(" ")), 200);
  return {
    text: text.filter(Boolean).join("\n"),
    evidence: excerpt !== "",
    sources: excerpt ? [{ title: name, excerpt }] : [],
    branch: {
      vouched: [reply ? ownWordsOf(reply, run.found) : "", ...rows].join("\n"),
      attachments,
      templateKey,
      followUps,
    },
  };
}
