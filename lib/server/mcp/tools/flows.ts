import { z } from "zod";
import { diffFlows } from "#engine/flow/diff.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { type Conflict, stepOf } from "#engine/flow/merge.ts";
import { withPath } from "#engine/flow/problems.ts";
import { FLOW_RULES } from "#features/flows/model-edit.ts";
import { notFound } from "#platform/base/errors.ts";
import type { OutputOf } from "#server/operations/perform.ts";
import { PAGE_ITEMS, pageOfItems } from "./concise.ts";
import { cursor, defineTool, optionalText } from "./tool.ts";

export const readFlow = defineTool({
  name: "read_flow",
  description:
    "Without `flow`, lists the flows. With it, gives the draft and its problems, or a published `version`. Only the published version runs.",
  scope: "read",
  input: { flow: optionalText, version: z.int().optional(), cursor },
  async run({ flow: id, version, cursor }, { perform, url }) {
    if (!id) {
      const flows = (await perform("listFlows", {})).items.map(({ id, name, version, unpublished, mailboxes }) => ({
        ...{ flow: id, name, publishedVersion: version, draftDiffers: unpublished },
        mailboxes: mailboxes.map(({ address }) => address),
      }));
      return pageOfItems(flows, cursor);
    }
    if (version) {
      const { definition } = await perform("getFlowVersion", { id, number: version });
      return { flow: id, version, ...pageOfSteps(definition, cursor) };
    }
    const draft = await perform("getFlow", { id });
    return { ...standingOf(draft, url), ...pageOfSteps(draft.definition, cursor) };
  },
});

export const getFlowSchema = defineTool({
  name: "get_flow_schema",
  description: "Lists the kinds of step and the tables that flows can use. With `kinds`, gives their JSON Schemas.",
  scope: "read",
  input: { kinds: z.array(z.string()).max(30).optional() },
  async run({ kinds = [] }, { perform }) {
    const all = kindsIn(await perform("getFlowSchema", {}));
    if (kinds.length > 0) {
      if (!kinds.every((kind) => all.has(kind))) throw notFound("kind of step");
      return Object.fromEntries(kinds.map((kind) => [kind, all.get(kind)]));
    }
    const { model, tables = [] } = await perform("flowResources", {});
    return {
      rules: FLOW_RULES,
      kinds: Object.fromEntries([...all].map(([kind, { description }]) => [kind, description])),
      modelIsSet: model,
      tables: tables.map(({ name, columns }) => ({ name, columns: columns.map(({ key }) => key) })),
    };
  },
});

export const saveFlowDraft = defineTool({
  name: "save_flow_draft",
  description:
    "Changes steps in a flow's draft at the revision that you read, or without `flow` starts a new one. Confirms the stored draft and its problems; never publishes, nor replaces a person's edit.",
  scope: "design",
  input: {
    flow: optionalText,
    revision: z.int().optional(),
    steps: z.record(z.string(), z.unknown()).optional().describe("Whole steps by name; null removes one"),
    start: optionalText,
    name: optionalText,
  },
  async run({ flow: id, steps = {}, ...change }, { perform, url }) {
    // The operation checks their shape.
    const saved = await perform("proposeFlowChange", { id, ...change, steps: steps as Flow["steps"] });
    const { definition, revision, conflicts, unpublished } = saved;
    const standing = unpublished
      ? "It is not published: no mail runs on it until a person reviews and publishes it."
      : "It is the same as the published version.";
    return {
      outcome: `Saved as draft revision ${revision}${conflicts.length > 0 ? ", but see notApplied" : ""}. ${standing}`,
      notApplied: conflicts.length > 0 ? conflicts.map(explained) : undefined,
      ...standingOf(saved, url),
      name: definition.name,
      start: definition.start,
      steps: Object.fromEntries(Object.keys(steps).map((name) => [name, stepOf(definition, name) ?? null])),
    };
  },
});

function standingOf({ id, revision, definition, published, problems }: OutputOf<"getFlow">, url: string) {
  const changes = published ? diffFlows(published.definition, definition) : [];
  const first = (lines: string[]) =>
    lines.length > PAGE_ITEMS ? [...lines.slice(0, PAGE_ITEMS), `and ${lines.length - PAGE_ITEMS} more`] : lines;
  return {
    flow: id,
    revision,
    publishedVersion: published?.number ?? null,
    unpublished: first(changes.map((one) => ("step" in one ? `${one.type} ${one.step}` : `changed the ${one.type}`))),
    problems: first(problems.map(withPath).map(({ severity, message, remedy }) => `${severity}: ${message} ${remedy}`)),
    link: `${url}/flows/${id}`,
  };
}

function pageOfSteps({ name, start, steps }: Flow, cursor: string | undefined) {
  const { items, next } = pageOfItems(Object.entries(steps), cursor);
  return { name, start, steps: Object.fromEntries(items), next };
}

function explained(conflict: Conflict): string {
  if (conflict.type === "step")
    return `"${conflict.step}" keeps somebody's unpublished edit. Yours is beside it, as "${conflict.copy}".`;
  if (conflict.type === "kept") return `"${conflict.step}" stays, because somebody has changed or connected it.`;
  return `The flow's ${conflict.type} keeps somebody's unpublished edit.`;
}

const kindSchema = z.looseObject({
  description: z.string().optional(),
  properties: z.looseObject({ kind: z.object({ const: z.string() }) }),
});
const outline = z.object({
  properties: z.object({ steps: z.object({ additionalProperties: z.object({ oneOf: z.array(kindSchema) }) }) }),
});

function kindsIn(schema: unknown) {
  const { oneOf } = outline.parse(schema).properties.steps.additionalProperties;
  return new Map(oneOf.map((one) => [one.properties.kind.const, one]));
}
