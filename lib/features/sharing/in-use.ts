import { and, eq, inArray, or } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { flows, flowVersions, runs } from "#core/runs/schema.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { keyOf } from "#engine/flow/check-resources.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { conflict, type SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { type SharedResources, sharedResources } from "./resources.ts";

/** A version of a flow that mail may still pass, in one mailbox. */
interface Use {
  definition: Flow;
  mailboxId: string | null;
  published: boolean;
}

/** Makes a change to tables, secrets or tool servers, unless it takes from a flow something that it has and needs. */
export function keepingFlowsWorking<Result>(store: Store, change: () => Promise<Result>): Promise<Result> {
  return store.transaction(async () => {
    const byMailbox = Map.groupBy(await usesOfFlows(store), ({ mailboxId }) => mailboxId);
    const groups = [];
    for (const [mailboxId, uses] of byMailbox) {
      const resources = () => sharedResources(store, mailboxId ? [mailboxId] : []);
      groups.push({ uses, resources, before: await resources() });
    }
    const result = await change();
    const broken = [];
    for (const { uses, resources, before } of groups) {
      const after = await resources();
      for (const use of uses)
        broken.push(...stepsBroken(use.definition, before, after).map((step) => ({ ...use, step })));
    }
    if (broken.length > 0) throw refusal(broken);
    return result;
  }, "resources");
}

async function usesOfFlows({ db }: Store): Promise<Use[]> {
  const { definition } = flowVersions;
  const published = await db
    .select({ definition, mailboxId: mailboxes.id })
    .from(flows)
    .innerJoin(flowVersions, eq(flowVersions.id, flows.publishedVersionId))
    .leftJoin(mailboxes, eq(mailboxes.flowId, flows.id));
  // A run has ended by the time that its last webhook is sent, with its secret.
  const unsent = db
    .select({ runId: drafts.runId })
    .from(drafts)
    .where(and(eq(drafts.kind, "webhook"), inArray(drafts.status, ["pending", "approved", "sending"])));
  const live = db
    .selectDistinct({ versionId: runs.flowVersionId, mailboxId: runs.mailboxId })
    .from(runs)
    .where(or(inArray(runs.status, ["working", "waiting", "asking"]), inArray(runs.id, unsent)))
    .as("live");
  const waiting = await db
    .select({ definition, mailboxId: live.mailboxId })
    .from(live)
    .innerJoin(flowVersions, eq(flowVersions.id, live.versionId));
  return [
    ...published.map((use) => ({ ...use, published: true })),
    ...waiting.map((use) => ({ ...use, published: false })),
  ];
}

function stepsBroken(flow: Flow, before: SharedResources, after: SharedResources): string[] {
  const check = (resources: SharedResources) => checkFlow(flow, { ...resources, model: true, files: [] });
  const { steps, problems } = check(before);
  const known = new Set(problems.map(({ message }) => message));
  const faulty = check(after).problems.flatMap(({ message, step }) => (known.has(message) ? [] : (step ?? [])));
  // With another owner column a step still works, but it finds other people's rows.
  const ownerOf = (name: string, { tables }: SharedResources) =>
    tables.find((table) => keyOf(table.name) === keyOf(name))?.addressColumn;
  const hasServer = (entry: unknown, { toolServers }: SharedResources) =>
    toolServers.some(({ name }) => name === String(entry).trim().split("/")[0]?.toLowerCase());
  const changed = [...steps].filter(([, { kind, settings }]) => {
    const table = kind.needs?.(settings).table?.name ?? "";
    const owner = ownerOf(table, before);
    const lostServer = [settings.servers ?? []].flat().some((one) => hasServer(one, before) && !hasServer(one, after));
    return lostServer || (owner !== undefined && owner !== ownerOf(table, after));
  });
  return [...faulty, ...changed.map(([name]) => name)];
}

function refusal(broken: (Use & { step: string })[]): SortroomError {
  const published = broken.filter((use) => use.published);
  const byName = Map.groupBy(published.length > 0 ? published : broken, ({ definition }) => definition.name);
  const names = [...byName].map(
    ([name, uses]) => `"${name}" (${[...new Set(uses.map(({ step }) => step))].join(", ")})`,
  );
  const values = { flows: names.join(", "), count: names.length };
  if (published.length > 0) {
    return conflict(
      "used-by-flow",
      `This would break the published ${names.length > 1 ? "flows" : "flow"} ${values.flows}.`,
      "Nothing was changed. First publish a version whose steps do not need it.",
      { values },
    );
  }
  return conflict(
    "used-by-waiting-mail",
    `This would break mail that still waits on an older version of ${values.flows}.`,
    "Nothing was changed. First settle that mail, or run it again on the published version.",
    { values },
  );
}
