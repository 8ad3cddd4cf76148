import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { diffFlows } from "#engine/flow/diff.ts";
import { keepHandOver } from "#engine/flow/hand-over.ts";
import { addUsage, NO_USAGE } from "#engine/flow/run-state.ts";
import { invalid } from "#platform/base/errors.ts";
import { catalogueOf, LOCALES, sayWith } from "#platform/base/languages.ts";
import { clip } from "#platform/base/text.ts";
import { modelOf } from "#platform/models/models.ts";
import { currentDraft, saveDraft } from "../flow-drafts.ts";
import { applyEdit, editAnswer, editInstructions } from "../model-edit.ts";
import { flowId, requireFlow } from "./access.ts";
import { storable } from "./calls.ts";
import { resourcesOf } from "./resources.ts";

const ATTEMPTS = 2;

export const sayFlowChange = defineOperation({
  title: "Flow changed from a description",
  summary:
    "Has the model edit the draft as `wish` says. The edit is checked and saved to the draft; only a person publishes.",
  scope: "design",
  input: z.object({
    ...flowId,
    wish: z.string().trim().min(1).max(4000),
    /** For the name of a hand-over that the edit needs. */
    language: z.enum(LOCALES).default("en"),
  }),
  audit: ({ id }) => ({ id }),
  async run({ id, wish, language }, call) {
    const { store, actor } = call;
    await requireFlow(call, id, "change");
    const model = await modelOf(store);
    if (!model) {
      throw invalid("say-needs-model", "Editing by words needs a model, and none is set.", "Choose one in Settings.");
    }
    const { definition: before, revision } = await currentDraft(store, id);
    const resources = await resourcesOf(call, before, id);
    let prompt = `The flow:\n${JSON.stringify(before)}\n\nThe owner asks:\n${wish}`;
    let usage = NO_USAGE;
    let faults: string[] = [];
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const instructions = editInstructions(resources);
      const answer = await model.structured({
        purpose: "edit-flow",
        instructions,
        prompt,
        schema: editAnswer,
        maxOutputTokens: 8000,
      });
      usage = addUsage(usage, answer.usage);
      const edit = applyEdit(before, answer.value, wish, resources);
      if ("faults" in edit) {
        faults = edit.faults;
        prompt += `\n\nYour edit:\n${JSON.stringify(answer.value)}\nIt was refused. Give the whole edit again, and correct this:\n${faults.join("\n")}`;
        continue;
      }
      const say = sayWith(await catalogueOf(language));
      const definition = keepHandOver(before, await storable(call, edit.flow, { id }), say);
      const author = { kind: "assistant" as const, id: actor.id, name: `${actor.name} + model` };
      const { flowId: _, ...saved } = await saveDraft(store, id, { base: revision, definition, author });
      const { problems } = checkFlow(saved.definition, resources);
      return {
        id,
        ...saved,
        problems,
        changes: diffFlows(before, definition),
        explanation: clip(answer.value.explanation, 1000),
        usage,
      };
    }
    // The faults are worded for the model, and are about steps that the draft never got.
    const detail = clip(faults.join(" "), 400);
    throw invalid(
      "say-failed",
      "The model's edit was not valid, so the draft is unchanged.",
      "Say it another way, or in smaller parts.",
      { values: { detail } },
    );
  },
});
