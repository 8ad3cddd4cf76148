import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { conflict, notFound } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { currentDraft, keepSuggestions, publishedDefinition, saveDraft } from "../flow-drafts.ts";
import { draftDefinition, flowId, number, requireFlow } from "./access.ts";
import { storable } from "./calls.ts";
import { resourcesOf } from "./resources.ts";

export const saveFlowDraft = defineOperation({
  summary:
    "Saves an edit of the draft revision `base`, merged with others' edits, and returns what is stored. Nothing runs on it until a person publishes.",
  scope: "design",
  assistants: true,
  route: "PUT /flows/:id/draft",
  largeBody: true,
  input: z.object({ ...flowId, base: number, definition: draftDefinition }),
  async run({ id, base, definition }, call) {
    const { store, actor, author } = call;
    await requireFlow(call, id, "change");
    const { flowId: _, ...saved } = await saveDraft(store, id, {
      base,
      definition: await storable(call, definition, { id }),
      author,
      yielding: actor.kind === "assistant",
    });
    const { problems } = checkFlow(saved.definition, await resourcesOf(call, saved.definition, id));
    return { id, ...saved, problems, published: false };
  },
});

export const discardFlowDraft = defineOperation({
  title: "Changes to a flow discarded",
  summary: "Puts the draft back to the published version, unless it has changed since `revision`.",
  scope: "design",
  input: z.object({ ...flowId, revision: number }),
  audit: (input) => input,
  run: ({ id, revision }, call) =>
    call.store.transaction(async () => {
      const { store, author } = call;
      await requireFlow(call, id, "change");
      await draftAsSeen(store, id, revision);
      const definition = await publishedDefinition(store, id);
      if (!definition) throw notFound("flow version");
      const saved = await saveDraft(store, id, { base: revision, definition, author });
      return { id, revision: saved.revision, definition: saved.definition };
    }, id),
});

export const keepFlowSuggestions = defineOperation({
  summary: "Marks assistants' changes to these steps as reviewed. They stay in the draft, and nothing is published.",
  scope: "design",
  input: z.object({ ...flowId, revision: number, steps: z.array(z.string()) }),
  run: ({ id, revision, steps }, call) =>
    call.store.transaction(async () => {
      await requireFlow(call, id, "change");
      await keepSuggestions(call.store, await draftAsSeen(call.store, id, revision), steps);
      return { id, revision };
    }, id),
});

export async function draftAsSeen(store: Store, id: string, revision: number) {
  const draft = await currentDraft(store, id);
  if (draft.revision === revision) return draft;
  throw conflict(
    "flow-draft-changed",
    `${draft.author.name} has changed the draft since you saw it.`,
    "Look at the changes, then try again.",
    { values: { name: draft.author.name } },
  );
}
