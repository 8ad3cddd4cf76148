import type { Mailbox } from "#core/mailboxes/schema.ts";
import { categoriesOf, stepsFrom } from "#engine/flow/graph.ts";
import type { Store } from "#platform/db/store.ts";
import type { Run } from "./schema.ts";
import { compiledVersion, publishedVersion, type Version } from "./versions.ts";

/** A correction runs on what the mailbox uses today, so that is where its categories come from. */
export async function sortChoices(store: Store, run: Run, { flowId }: Pick<Mailbox, "flowId">) {
  const own = await compiledVersion(store, run.flowVersionId);
  const published = await publishedVersion(store, flowId);
  const version = published && sortsIn(published).size > 0 ? published : own;
  return { version, at: (step: string) => choicesAt(step, sortsIn(own), sortsIn(version)) };
}

type Sorts = Map<string, string[]>;

/** Each category with its Sort step: this one's, then those that others have gained. If it is gone, all that there are. */
function choicesAt(step: string, then: Sorts, now: Sorts): Map<string, string> {
  const known = now.has(step) ? [...then.values()].flat() : [];
  const choices = new Map(now.get(step)?.map((category) => [category, step]));
  for (const [other, categories] of now)
    for (const category of categories)
      if (!choices.has(category) && !known.includes(category)) choices.set(category, other);
  return choices;
}

function sortsIn({ flow: { definition, steps } }: Version): Sorts {
  const reached = [...stepsFrom([definition.start], steps)];
  return new Map(reached.filter(([, { kind }]) => kind.sorts).map(([name, step]) => [name, categoriesOf(step)]));
}
