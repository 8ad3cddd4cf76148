import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Route } from "#engine/flow/routes.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { CAUTION, fenced, pageOfItems, reasonOf } from "./concise.ts";
import { cursor, defineTool, optionalText } from "./tool.ts";

const REPLAY_REUSED = 10 * MINUTE;
const REPLAY_AWAITED = 10 * SECOND;
const REPLAY_POLL = 100;
const MOST_DIFFERENCES = 5;

export const tryFlow = defineTool({
  name: "try_flow",
  description:
    "Runs a flow's draft on one stored `mail`, or on your own `text`. Tells what would happen; nothing is sent or saved. Its model calls cost money and are rationed.",
  scope: "design",
  input: { flow: z.string(), mail: optionalText, text: optionalText, subject: optionalText, from: optionalText },
  async run({ flow: id, mail: messageId, text, subject, from }, { perform }) {
    const pasted = (text ?? subject) === undefined || messageId ? undefined : { text: text ?? "", subject, from };
    const trial = await perform("tryFlow", { id, messageId, mail: pasted });
    const { halt, category, rung, usage } = trial;
    return {
      outcome: "Only a try: nothing was sent or saved.",
      ...{ ...CAUTION, subject: fenced(trial.mail.subject, 200), wouldEnd: trial.outcome, category, rung },
      stoppedBecause: "problem" in halt ? reasonOf(halt.problem) : undefined,
      steps: trial.steps.slice(0, 50).map(({ step, outcome, output, draft }) => ({
        step,
        outcome,
        found: fenced(Object.fromEntries(output.map(({ path, value }) => [path, value])), 500),
        draft: draft?.kind === "webhook" ? "a webhook" : fenced(draft && `To: ${draft.to}\n\n${draft.text}`, 3000),
      })),
      modelCalls: usage.calls,
      dollars: usage.cost,
    };
  },
});

export const replayFlow = defineTool({
  name: "replay_flow",
  description:
    "Compares a flow's draft with the published version on stored mail, free and without sending. Complete once status is `done`; else call again.",
  scope: "design",
  input: { flow: z.string(), cursor },
  async run({ flow: id, cursor }, { perform, url }) {
    let replay = await perform("getReplay", { id });
    const fresh = replay?.status === "done" && replay.createdAt > Date.now() - REPLAY_REUSED;
    if (!replay || replay.outdated.length > 0 || !(replay.status === "running" || fresh))
      replay = await perform("startReplay", { id });
    for (let waited = 0; replay.status === "running" && waited < REPLAY_AWAITED; waited += REPLAY_POLL) {
      await sleep(REPLAY_POLL);
      replay = (await perform("getReplay", { id })) ?? replay;
    }
    const { status, done, total, before, after, changedCount, wrongCount, neededCalls } = replay;
    const about = ({ mail }: (typeof replay.changed | typeof replay.wrong)[number]) => ({
      mail: mail.id,
      subject: fenced(mail.subject, 120),
    });
    const examples = [
      ...replay.wrong.map((one) => ({ ...about(one), personSaid: one.expected, draftSays: one.got })),
      ...replay.changed.map((one) => ({ ...about(one), before: routeOf(one.before), after: routeOf(one.after) })),
    ];
    return {
      outcome: `Replayed ${done} of ${total} mails on draft revision ${replay.revision}. Nothing was sent or published.`,
      ...{ ...CAUTION, status, why: reasonOf(replay.problem), before: replay.compared ? before : null, after },
      changedRoutes: changedCount,
      differences: replay.differences
        .toSorted((a, b) => b.count - a.count)
        .slice(0, MOST_DIFFERENCES)
        .map(({ count, changes }) => ({ mails: count, changes: fenced(changes, 1500) })),
      /** They depend on answers that are not on record. */
      mayChange: replay.unsureCount,
      contradictedCorrections: wrongCount,
      /** Only a person can allow them. */
      modelCallsNotMade: neededCalls,
      ...pageOfItems(examples, cursor),
      link: `${url}/flows/${id}`,
    };
  },
});

function routeOf(route: Route | null): string | undefined {
  return route ? `${route.path.join(" > ")}: ${route.outcome}` : undefined;
}
