import { z } from "zod";
import { UNTRUSTED_RULE, untrusted } from "#engine/mail/for-models.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { clipTokens, estimateTokens } from "#platform/models/tokens.ts";
import { ofType } from "./journal.ts";
import { promptFor, standingPart } from "./prompt.ts";
import { withinLimits } from "./session.ts";
import { type Agent, ownEvents } from "./tools/tool.ts";
import { liveTurns, turnMessages } from "./transcript.ts";

const SUMMARY_SHARE = 0.08;
const NO_SUMMARY = ["model-nonsense", "model-cut-off", "model-context-full"];
const schema = z.object({ summary: z.string().min(1) });
const instructions = `Shorten these notes on an agent's work to at most 150 words. Keep the facts that it found, exactly as written and each with its reference (such as r4.0), and what it tried in vain. ${UNTRUSTED_RULE}`;

/** When the next prompt would not fit the context, all turns but the last give way to a summary. */
export async function summariseIfFull(agent: Agent): Promise<void> {
  const { journal, model, worker, settings } = agent;
  const old = liveTurns(agent).slice(0, -1);
  const last = old.at(-1);
  if (!last || estimateTokens(promptFor(agent)) <= settings.limits.context) return;

  const before = ofType(ownEvents(agent), "summary").at(-1)?.text ?? "";
  const room = settings.limits.context - estimateTokens(standingPart(agent));
  const steps = old.flatMap((turn) => turnMessages(agent, turn, room));
  // Signatures mean nothing to the model that summarises.
  const told = (key: string, value: unknown) => (key === "providerOptions" ? undefined : value);
  const notes = [before, ...steps.map(({ content }) => JSON.stringify(content, told))].join("\n");
  const prompt = untrusted(clipTokens(notes, settings.limits.context * 0.85));
  const record = (text: string, cost?: object) =>
    journal.append({
      type: "summary",
      worker,
      text: clipTokens(text, Math.floor(settings.limits.context * SUMMARY_SHARE)),
      through: journal.events.indexOf(last),
      ...cost,
    });
  try {
    const { answer, cost } = await withinLimits(agent, "summary", [instructions, prompt], (options) =>
      model.structured({ ...options, instructions, prompt, schema }),
    );
    await record(answer.value.summary, cost);
  } catch (error) {
    if (!isSortroomError(error) || !NO_SUMMARY.includes(error.problem.code)) throw error;
    // The references still let the agent read those results again.
    const calls = old.flatMap(({ calls }) => calls.map(({ id, name, input }) => `r${id}: ${name} ${input}`));
    await record([...calls.reverse(), before].join("\n"));
  }
}
