import type { ModelMessage } from "ai";
import { UNTRUSTED_RULE, untrusted } from "#engine/mail/for-models.ts";
import { clipTokens, estimateTokens } from "#platform/models/tokens.ts";
import { ofType } from "./journal.ts";
import { SCRATCHPAD_SHARE } from "./tools/notes.ts";
import { type Agent, ownEvents } from "./tools/tool.ts";
import { toolsOnOffer } from "./tools/tool-search.ts";
import { hashOf, liveTurns, turnMessages } from "./transcript.ts";

const EMPTY_SCRATCHPAD = { plan: [], facts: [], questions: [] };

/** Built afresh for each turn: what is always present, and then the turns since the last summary. */
export function promptFor(agent: Agent) {
  const prompt = standingPart(agent);
  const room = agent.settings.limits.context - estimateTokens(prompt);
  for (const turn of liveTurns(agent)) prompt.messages.push(...turnMessages(agent, turn, room, hashOf(prompt)));
  return prompt;
}

export function standingPart(agent: Agent) {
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
  const messages: ModelMessage[] = [{ role: "user", content: user.filter(Boolean).join("\n\n") }];
  return { instructions: system.filter(Boolean).join("\n\n"), tools: offered, messages };
}
