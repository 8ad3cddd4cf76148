import { asSchema, tool } from "ai";
import { z } from "zod";
import { wordsOf } from "#platform/base/text.ts";
import { estimateTokens } from "#platform/models/tokens.ts";
import { ofType } from "../journal.ts";
import { type Agent, argumentsOf, type Output, ownEvents, type Tools, toolsWhere, traits } from "./tool.ts";

/** The share of the context that the definitions of outside tools may take. */
const DEFINITIONS_SHARE = 0.2;
const MOST_FOUND = 3;
const SHORT_RESULT = 300;

type Definition = ReturnType<typeof definitionsOf>[number];

/** With many tools the model gets their names, and the definitions of those that it looked for last. */
export function toolsOnOffer(agent: Agent): { offered: Definition[]; listed?: string } {
  const room = agent.settings.limits.context * DEFINITIONS_SHARE;
  const events = ownEvents(agent);
  const results = ofType(events, "result");
  const moreToRead = ofType(events, "summary").length > 0 || results.some(({ text }) => text.length > SHORT_RESULT);
  const all = definitionsOf(agent.tools).filter(({ name }) => moreToRead || name !== "read_result");
  const outside = outsideTools(agent);
  if (estimateTokens(outside) <= room) return { offered: all.filter(({ name }) => name !== "find_tools") };

  const loaded: Definition[] = [];
  for (const name of new Set(results.reverse().flatMap((result) => result.loaded ?? result.name))) {
    const wanted = outside.find((candidate) => candidate.name === name);
    if (wanted && (loaded.length === 0 || estimateTokens([...loaded, wanted]) <= room)) loaded.push(wanted);
  }
  const leftOut = new Set(outside.filter((one) => !loaded.includes(one)).map(({ name }) => name));
  return { offered: all.filter(({ name }) => !leftOut.has(name)), listed: namesOf(outside) };
}

export const findTools = tool({
  description: "Loads tools, by name or by what they do, so that you can call them.",
  ...traits({ kind: "own", replacesLast: true }),
  inputSchema: argumentsOf({ query: z.string().min(1).max(300) }),
  async execute({ query }, { context: { agent } }): Promise<Output> {
    const outside = outsideTools(agent);
    const terms = query.split(/[\s,]+/);
    const named = outside.filter(({ name }) => terms.some((term) => name === term || name.endsWith(`__${term}`)));
    const found = (named.length > 0 ? named : bestFor(query, outside)).slice(0, MOST_FOUND).map(({ name }) => name);
    const text = found.length > 0 ? `Loaded ${found.join(", ")}.` : "No tool matches. Try a name from the list.";
    return { text, loaded: found, trusted: true };
  },
});

/** Rare words count for more, and a word in the name for more than one in the description. */
function bestFor(query: string, tools: Definition[]): Definition[] {
  const stemsOf = (text: string) =>
    new Set(wordsOf(text.replace(/([a-z])([A-Z])/g, "$1 $2")).map((word) => word.replace(/s$/, "").slice(0, 6)));
  const scores = new Map<Definition, number>();
  const entries = tools.map((tool) => ({ tool, all: stemsOf(`${tool.name} ${tool.description}`) }));
  for (const stem of stemsOf(query)) {
    const having = entries.filter(({ all }) => all.has(stem));
    const rarity = Math.log(1 + tools.length / having.length);
    for (const { tool } of having)
      scores.set(tool, (scores.get(tool) ?? 0) + rarity * (stemsOf(tool.name).has(stem) ? 2 : 1));
  }
  return [...scores].sort((a, b) => b[1] - a[1]).map(([tool]) => tool);
}

/** As a provider gets them, so that their size can be told. */
function definitionsOf(tools: Tools) {
  return Object.entries(tools).map(([name, { description, inputSchema, strict }]) => {
    return { type: "function", name, description, inputSchema: asSchema(inputSchema).jsonSchema, strict };
  });
}

function outsideTools({ tools }: Agent): Definition[] {
  return definitionsOf(toolsWhere(tools, ({ outside }) => outside));
}

function namesOf(tools: Definition[]): string {
  const byServer = Map.groupBy(tools, ({ name }) => (name.includes("__") ? name.split("__")[0] : "look-ups"));
  const short = ({ name }: Definition) => name.replace(/^.*?__/, "");
  return [...byServer].map(([server, own]) => `${server}: ${own.map(short).join(" ")}`).join("\n");
}
