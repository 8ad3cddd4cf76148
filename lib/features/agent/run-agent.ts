import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import type { AgentSettings } from "#engine/steps/agent.ts";
import type { Origin, Report, StepContext, StepResult } from "#engine/steps/step.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import type { Model } from "#platform/models/model.ts";
import { after, memoryJournal, ofType, storedJournal } from "./journal.ts";
import { failuresIn } from "./limits.ts";
import { type Stop, work } from "./loop.ts";
import type { AgentEvent } from "./schema.ts";
import { toolConnections } from "./servers/connections.ts";
import type { Binding, Session } from "./session.ts";
import { forDisplay } from "./timeline.ts";
import { equip } from "./toolbox.ts";

/** Carries an agent step on from its last checkpoint, until it has a draft or needs a person. */
export async function runAgent(
  model: Model,
  settings: AgentSettings,
  context: StepContext,
  binding?: Binding,
): Promise<StepResult> {
  const journal = binding?.runId ? await storedJournal(binding.store, binding.runId) : memoryJournal();
  // A quarter of a small model's context is left for its answer.
  const room = Math.min(settings.limits.context, Math.floor((model.contextSize ?? Infinity) * 0.75));
  const limits = { ...settings.limits, context: room };
  const session: Session = { model, settings: { ...settings, limits }, context, binding, journal };
  const stop = ofType(journal.events, "end")[0]?.ending ?? (await carryOn(session));
  const report = reportOn(journal.events, !binding?.runId);
  if ("ask" in stop) return { ...report, ask: stop.ask };
  if ("problem" in stop) return { ...report, handOver: stop.problem };
  const origins = await originsOf(session);
  return { ...report, outcome: "next", propose: { kind: "reply", ...stop.draft, origins, automatic: false } };
}

async function carryOn(session: Session): Promise<Stop> {
  let stop: Stop;
  const connections = toolConnections();
  try {
    stop = await work(await equip(session, connections));
  } catch (error) {
    if (!isSortroomError(error) || error.kind === "unavailable") throw error;
    stop = { problem: error.problem };
  } finally {
    await connections.close();
  }
  if (!("ask" in stop)) await session.journal.append({ type: "end", ending: stop });
  return stop;
}

function reportOn(events: AgentEvent[], dryRun: boolean): Report {
  // What came before a decision was reported when the run paused for it.
  const unreported = after(events, "decision", "rewind");
  return {
    rung: "agent",
    usage: unreported.reduce((usage, { spent }) => addUsage(usage, spent?.usage), NO_USAGE),
    detail: {
      steps: ofType(events, "turn").length,
      calls: ofType(events, "turn").flatMap(({ calls }) => calls.map(({ name }) => name)),
      failures: failuresIn(events).length,
      ...(dryRun && { timeline: events.map(forDisplay) }),
    },
  };
}

/** With `lookup`, the inbox warns before added recipients see the draft. */
async function originsOf({ journal, context }: Session): Promise<Origin[]> {
  const lookedUp = ofType(journal.events, "result").some(
    ({ evidence, name }) => evidence && name !== "search_knowledge",
  );
  const shown = { ...(await context.ports.conversation?.foundEarlier()), ...context.variables };
  // A text that replaces the branches' may still repeat what they looked up.
  const written = context.takeOver?.parts.flatMap(({ origins }) => origins) ?? [];
  const known = [...Object.values(shown).map(({ origin }) => origin), ...written];
  return [...new Set<Origin>(["model", ...known, ...(lookedUp ? ["lookup" as const] : [])])];
}
