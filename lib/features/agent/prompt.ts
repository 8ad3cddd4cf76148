import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt } from "@ai-sdk/provider";
import { UNTRUSTED_RULE, untrusted } from "#engine/mail/for-models.ts";
import { ofType } from "./journal.ts";
import { clipTokens, estimateTokens } from "./tokens.ts";
import { SCRATCHPAD_SHARE } from "./tools/notes.ts";
import { type Agent, ownEvents, type Tool } from "./tools/tool.ts";
import { toolsOnOffer } from "./tools/tool-search.ts";
import { liveTurns, turnMessages } from "./transcript.ts";

export interface Prompt {
  messages: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
}

/** Built afresh for each turn: what is always present, and then the turns since the last summary. */
export function promptFor(agent: Agent): Prompt {
  const { messages, tools } = standingPart(agent);
  const room = agent.settings.limits.context - estimateTokens({ messages, tools });
  return { tools, messages: [...messages, ...liveTurns(agent).flatMap((turn) => turnMessages(agent, turn, room))] };
}

export function standingPart(agent: Agent): Prompt {
  const { offered, listed } = toolsOnOffer(agent);
  const events = ownEvents(agent);
  const results = ofType(events, "result").filter(({ failed }) => !failed);
  const share = (fraction: number) => Math.floor(agent.settings.limits.context * fraction);
  const scratchpad = results.findLast(({ name }) => name === "update_scratchpad")?.input ?? EMPTY_SCRATCHPAD;
  const summary = ofType(events, "summary").at(-1);
  // What colleagues wrote is kept word for word, whatever is summarised.
  const used = results.findLast(({ name }) => name === "use_skill")?.input;
  const skill = agent.skills.find(({ name }) => name === used?.name);
  const answers = ofType(events, "decision").flatMap(({ note }) => note ?? []);
  const system = [
    agent.briefing.instructions,
    UNTRUSTED_RULE,
    listed && `More tools, which find_tools loads:\n${clipTokens(listed, share(0.2))}`,
    skill && `The skill "${skill.name}":\n${skill.instructions}`,
    summary && answers.length > 0 && `Colleagues told you:\n${clipTokens(answers.join("\n"), share(0.08))}`,
  ];
  const user = [
    agent.briefing.task,
    summary && `Your earlier steps, in short:\n${untrusted(summary.text)}`,
    `Your scratchpad:\n${untrusted(clipTokens(JSON.stringify(scratchpad), share(SCRATCHPAD_SHARE)))}`,
  ];
  return {
    tools: offered.filter((tool) => tool.usefulAfter?.(events) ?? true).map(definitionOf),
    messages: [
      { role: "system", content: system.filter(Boolean).join("\n\n") },
      { role: "user", content: [{ type: "text", text: user.filter(Boolean).join("\n\n") }] },
    ],
  };
}

const EMPTY_SCRATCHPAD = { plan: [], facts: [], questions: [] };

/** Not strict: that would rule out optional arguments, and the arguments are checked here anyway. */
function definitionOf({ name, description, schema }: Tool): LanguageModelV4FunctionTool {
  return { type: "function", name, description, inputSchema: schema, strict: false };
}
