import { CAUTION, fenced, pageOfItems, reasonOf } from "#core/operations/concise.ts";
import type { ShownReplay } from "./operations.ts";
import type { Route } from "./routes.ts";

const MOST_DIFFERENCES = 5;

export function conciseReplay(replay: ShownReplay, cursor: string | undefined, url: string) {
  const { status, done, total, before, after, changedCount, wrongCount, neededCalls } = replay;
  const about = ({ mail }: (typeof replay.changed | typeof replay.wrong)[number]) => ({
    mail: mail.id,
    subject: fenced(mail.subject, 120),
  });
  const examples = [
    ...replay.wrong.map((one) => ({ ...about(one), personSaid: one.expected, draftSays: one.got, also: one.also })),
    ...replay.changed.map((one) => ({ ...about(one), before: routeOf(one.before), after: routeOf(one.after) })),
  ];
  return {
    outcome: `Replayed ${done} of ${total} mails on draft revision ${replay.revision}. Nothing was sent or published.`,
    ...{ ...CAUTION, status, why: reasonOf(replay.problem), before: replay.compared ? before : null, after },
    changedRoutes: changedCount,
    differences: replay.differences
      .toSorted((a, b) => b.count - a.count)
      .slice(0, MOST_DIFFERENCES)
      .map(({ count, changes, rerouted }) => ({
        mails: count,
        route: rerouted && fenced(`${rerouted.before} > ${rerouted.after}. ${rerouted.why.en}`, 400),
        changes: fenced(changes, 1500),
      })),
    /** They depend on answers that are not on record. */
    mayChange: replay.unsureCount,
    contradictedCorrections: wrongCount,
    /** Only a person can allow them. */
    modelCallsNotMade: neededCalls,
    ...pageOfItems(examples, cursor),
    link: `${url}/flows/${replay.flowId}`,
  };
}

function routeOf(route: Route | null): string | undefined {
  return route ? `${route.path.join(" > ")}: ${route.outcome}` : undefined;
}
