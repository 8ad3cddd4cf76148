import { z } from "zod";
import { wordsOf } from "#platform/base/text.ts";
import { ofType } from "../journal.ts";
import { estimateTokens } from "../tokens.ts";
import { type Agent, defineTool, ownEvents, type Tool } from "./tool.ts";

/** The share of the context that the definitions of outside tools may take. */
const DEFINITIONS_SHARE = 0.2;
const MOST_FOUND = 3;

/** With many tools the model gets their names, and the definitions of those that it looked for last. */
export function toolsOnOffer(agent: Agent): { offered: Tool[]; listed?: string } {
  const room = agent.settings.limits.context * DEFINITIONS_SHARE;
  const outside = agent.tools.filter((tool) => tool.outside);
  if (sizeOf(outside) <= room) return { offered: agent.tools.filter((tool) => tool !== findTools) };

  const wanted = ofType(ownEvents(agent), "result")
    .reverse()
    .flatMap(({ loaded, name }) => loaded ?? name);
  const loaded: Tool[] = [];
  for (const name of new Set(wanted)) {
    const tool = outside.find((candidate) => candidate.name === name);
    if (tool && (loaded.length === 0 || sizeOf([...loaded, tool]) <= room)) loaded.push(tool);
  }
  return { offered: agent.tools.filter((tool) => !tool.outside || loaded.includes(tool)), listed: namesOf(outside) };
}

export const findTools = defineTool({
  name: "find_tools",
  description: "Loads tools, by name or by what they do, so that you can call them.",
  kind: "own",
  replacesLast: true,
  input: { query: z.string().min(1).max(300) },
  async run({ query }, { agent }) {
    const outside = agent.tools.filter((tool) => tool.outside);
    const terms = query.split(/[\s,]+/);
    const named = outside.filter(({ name }) => terms.some((term) => name === term || name.endsWith(`__${term}`)));
    const found = (named.length > 0 ? named : bestFor(query, outside)).slice(0, MOST_FOUND).map(({ name }) => name);
    const text = found.length > 0 ? `Loaded ${found.join(", ")}.` : "No tool matches. Try a name from the list.";
    return { text, loaded: found, trusted: true };
  },
});

/** Rare words count for more, and a word in the name for more than one in the description. */
function bestFor(query: string, tools: Tool[]): Tool[] {
  const stemsOf = (text: string) =>
    new Set(wordsOf(text.replace(/([a-z])([A-Z])/g, "$1 $2")).map((word) => word.replace(/s$/, "").slice(0, 6)));
  const entries = tools.map((tool) => ({
    tool,
    name: stemsOf(tool.name),
    all: stemsOf(`${tool.name} ${tool.description}`),
    score: 0,
  }));
  for (const stem of stemsOf(query)) {
    const having = entries.filter(({ all }) => all.has(stem));
    for (const entry of having)
      entry.score += Math.log(1 + tools.length / having.length) * (entry.name.has(stem) ? 2 : 1);
  }
  return entries
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ tool }) => tool);
}

function sizeOf(tools: Tool[]): number {
  return estimateTokens(tools.map(({ name, description, schema }) => ({ name, description, schema })));
}

function namesOf(tools: Tool[]): string {
  const byServer = Map.groupBy(tools, ({ name }) => (name.includes("__") ? name.split("__")[0] : "look-ups"));
  const short = ({ name }: Tool) => name.replace(/^.*?__/, "");
  return [...byServer].map(([server, own]) => `${server}: ${own.map(short).join(" ")}`).join("\n");
}
