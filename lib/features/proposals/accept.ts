import { and, eq, isNull } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import type { Call } from "#core/operations/operation.ts";
import { flows } from "#core/runs/schema.ts";
import { requireOwnStep } from "#engine/flow/calls.ts";
import { checkFlow } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { createDraftFlow, currentDraft, saveDraft } from "#features/flows/flow-drafts.ts";
import { requireFlow } from "#features/flows/operations/access.ts";
import { startReplay } from "#features/replay/replay.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { valueAt } from "#platform/base/json.ts";
import { emptyFlow, withBranch, withRewrite } from "./changes.ts";
import { branchesIn, proposals, type StoredProposal, type Suggestion } from "./schema.ts";
import { teachTopics } from "./teach.ts";

const REPLAYED_MAILS = 2000;

/** Saves open proposals into their flows' drafts. Call it in a transaction. Returns where the last one went. */
export async function accept(chosen: StoredProposal[], call: Call) {
  const { store, author } = call;
  const touched = new Map<string, string>();
  let step: string | undefined;
  for (const proposal of chosen) {
    const { id: flowId } = await requireFlow(call, await flowFor(proposal, call), "change");
    const { revision: base, definition: before } = await currentDraft(store, flowId);
    const { definition, suggestion } = changed(before, proposal.suggestion);
    await saveDraft(store, flowId, { base, definition, author });
    await store.db
      .update(proposals)
      .set({ status: "accepted", decidedBy: author, targetFlowId: flowId, suggestion })
      .where(eq(proposals.id, proposal.id));
    touched.delete(flowId);
    touched.set(flowId, proposal.mailboxId);
    step = suggestion.kind === "rewrite" ? suggestion.rewrite.step : suggestion.branches[0]?.added?.step;
  }
  let last = { flowId: "", revision: 0, mailboxes: [] as string[] };
  for (const [flowId, mailboxId] of touched) {
    const { revision, definition } = await currentDraft(store, flowId);
    const { publishedVersionId: versionId, mailboxes: served } = await requireFlow(call, flowId);
    // Not in a job: the flow may be published and run the moment this returns.
    await teachTopics(store, flowId);
    // A flow that has never run has nothing to be compared with.
    if (versionId && !checkFlow(definition).problems.some(({ severity }) => severity === "error"))
      await startReplay(
        store,
        { flowId, revision, definition, versionId, mailboxIds: [mailboxId], allowedCalls: 0 },
        REPLAYED_MAILS,
      );
    last = { flowId, revision, mailboxes: served.map(({ address }) => address) };
  }
  await store.publish("progress", "proposals");
  return { ...last, step, published: false };
}

/** The first of a history's topics makes the flow, and the others join it. */
async function flowFor({ suggestion, targetFlowId, mailboxId }: StoredProposal, { store, actor, author }: Call) {
  if (suggestion.kind !== "first-flow") return targetFlowId ?? "";
  const accepted = await store.db
    .select({ flowId: flows.id, suggestion: proposals.suggestion })
    .from(proposals)
    .innerJoin(flows, eq(flows.id, proposals.targetFlowId))
    .where(and(eq(proposals.mailboxId, mailboxId), eq(proposals.status, "accepted")));
  const made = accepted.find((one) => one.suggestion.kind === "first-flow");
  if (made) return made.flowId;
  const { flowId } = await createDraftFlow(store, emptyFlow(suggestion.branches[0]?.language), author, [mailboxId]);
  // A mailbox keeps the flow that it has. One with none runs this from the day it is published.
  if (actor.scopes.includes("publish")) {
    await store.db
      .update(mailboxes)
      .set({ flowId })
      .where(and(eq(mailboxes.id, mailboxId), isNull(mailboxes.flowId)));
    await store.publish("mailboxes", mailboxId);
  }
  return flowId;
}

function changed(flow: Flow, suggestion: Suggestion): { definition: Flow; suggestion: Suggestion } {
  if (suggestion.kind === "rewrite") {
    const { step, translation, current } = suggestion.rewrite;
    requireOwnStep(flow, step);
    // It must not overwrite an edit that somebody has made meanwhile.
    if (valueAt(flow.steps, [step, ...(translation ? ["translations", translation] : ["template"])]) !== current)
      throw outdated();
    return { definition: withRewrite(flow, suggestion.rewrite), suggestion };
  }
  let definition = flow;
  const branches = branchesIn(suggestion).map((branch) => {
    if (suggestion.kind !== "first-flow") requireOwnStep(definition, branch.placement.sort ?? branch.placement.before);
    const { flow, added } = withBranch(
      definition,
      suggestion.kind === "first-flow" ? { ...branch, placement: {} } : branch,
    );
    definition = flow;
    return { ...branch, added };
  });
  return { definition, suggestion: { ...suggestion, branches } };
}

export function outdated(): SortroomError {
  return new SortroomError("conflict", {
    code: "proposal-outdated",
    message: "The proposal or its flow has changed since you saw it.",
    remedy: "Look for proposals again, and read the result.",
  });
}
