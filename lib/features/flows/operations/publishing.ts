import { z } from "zod";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { onOlderVersions } from "#core/runs/older-versions.ts";
import { checkFlow, requireValidFlow } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { conflict } from "#platform/base/errors.ts";
import { identical } from "#platform/base/json.ts";
import { currentDraft, liveVersion } from "../flow-drafts.ts";
import * as versions from "../publish.ts";
import { flowId, number, requireFlow } from "./access.ts";
import { draftAsSeen } from "./drafts.ts";
import { resourcesOf } from "./resources.ts";
import { versionOf } from "./versions.ts";

export const publishFlow = defineOperation({
  title: "Flow published",
  summary:
    "Publishes exactly this revision of the draft, for new mail. `warnings` names each path that ends with no reply and no person, and `older` counts the runs and drafts left on older versions. Going back to an earlier version's text is a rollback.",
  scope: "publish",
  route: "POST /flows/:id/publish",
  input: z.object({ ...flowId, revision: number }),
  audit: (input) => input,
  run: ({ id, revision }, call) =>
    call.store.transaction(async () => {
      const { store } = call;
      const { mailboxes } = await requireFlow(call, id, "change");
      const { definition } = await draftAsSeen(store, id, revision);
      const { warnings } = requireValidFlow(definition, await resourcesOf(call, definition, id));
      const published = await makeLive(call, id, definition);
      return { id, ...published, revision, mailboxes: mailboxes.map(({ address }) => address), warnings };
    }, id),
});

export const rollBackFlow = defineOperation({
  title: "Flow rolled back",
  summary:
    "Publishes an earlier version again, as a new one, unless another than `from` has been published meanwhile. `held` counts the unsent replies that now wait for a person. Unpublished edits stay in the draft.",
  scope: "publish",
  route: "POST /flows/:id/rollback",
  input: z.object({
    ...flowId,
    number,
    /** The published version that the caller saw. */
    from: number.optional(),
  }),
  audit: (input) => input,
  run: ({ id, number, from }, call) =>
    call.store.transaction(async () => {
      const { store } = call;
      await requireFlow(call, id, "change");
      const { definition } = await versionOf(store, id, number);
      const live = await liveVersion(store, id);
      if (live && from && from !== live.number && !identical(live.definition, definition)) {
        throw conflict(
          "flow-version-changed",
          `Version ${live.number} has been published since you looked, so nothing was rolled back.`,
          "Look at the versions again.",
          { values: { number: live.number } },
        );
      }
      const published = await makeLive(call, id, definition);
      const draft = await currentDraft(store, id);
      const { problems: warnings } = checkFlow(definition, await resourcesOf(call, definition, id));
      return { id, ...published, revision: draft.revision, definition: draft.definition, warnings };
    }, id),
});

export const countFlowRuns = defineOperation({
  summary:
    "Counts a flow's unfinished runs and unsent drafts: those on older versions, and all, which is what the next publish would leave on older versions.",
  scope: "read",
  assistants: true,
  route: "GET /flows/:id/runs",
  input: z.object(flowId),
  async run({ id }, call) {
    const { store, actor } = call;
    await requireFlow(call, id);
    return {
      older: await onOlderVersions(store, id, actor.mailboxIds),
      all: await onOlderVersions(store, id, actor.mailboxIds, { published: true }),
    };
  },
});

/** What runs already is not published again, so a call that is repeated changes nothing. */
async function makeLive({ store, actor, author }: Call, id: string, definition: Flow) {
  const live = await liveVersion(store, id);
  const { number: version, held } =
    live && identical(live.definition, definition)
      ? { number: live.number, held: 0 }
      : await versions.publishFlow(store, id, definition, author);
  return { version, held, older: await onOlderVersions(store, id, actor.mailboxIds) };
}
