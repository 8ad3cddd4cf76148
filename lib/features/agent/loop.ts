import type { Problem } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";
import { settleCall } from "./calls.ts";
import { ofType } from "./journal.ts";
import { checkProgress } from "./limits.ts";
import { promptFor } from "./prompt.ts";
import type { Ending } from "./schema.ts";
import { withinLimits } from "./session.ts";
import { summariseIfFull } from "./summary.ts";
import { type Agent, ownEvents } from "./tools/tool.ts";

const MOST_CALLS_AT_ONCE = 8;

/** The tool loop. Each pass reads the journal for what is next, so a fresh start and a resumed one are the same. */
export async function work(agent: Agent): Promise<Ending | { ask: Problem }> {
  for (;;) {
    const events = ownEvents(agent);
    const results = ofType(events, "result");
    const ending = results.at(-1)?.ending;
    if (ending) return ending;
    const turn = ofType(events, "turn").at(-1);
    if (agent.worker && turn?.calls.length === 0) return { draft: { text: turn.text, notes: {} } };
    const open = turn?.calls.find(({ id }) => !results.some(({ call }) => call === id));
    const ask = turn && open ? await settleCall(agent, open, turn.text) : await takeTurn(agent);
    if (ask) return { ask };
  }
}

async function takeTurn(agent: Agent): Promise<undefined> {
  const { journal, model, settings, worker } = agent;
  checkProgress(settings.limits, journal.events);
  await summariseIfFull(agent);
  const prompt = promptFor(agent);
  const { answer, cost } = await withinLimits(agent, "agent", prompt, (options) =>
    model.toolStep({ ...options, ...prompt }),
  );
  const calls = answer.calls
    .slice(0, MOST_CALLS_AT_ONCE)
    .map(({ name, input }, index) => ({ id: `${journal.events.length}.${index}`, name: clip(name, 100), input }));
  await journal.append({ type: "turn", worker, text: answer.text, reasoning: answer.reasoning, calls, ...cost });
}
