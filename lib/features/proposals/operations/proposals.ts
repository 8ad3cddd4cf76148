import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { mailboxById } from "#core/conversations/rows.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { type Call, defineOperation, requireVisible, wholeList } from "#core/operations/operation.ts";
import { flows } from "#core/runs/schema.ts";
import { checkFlow } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { valueAt } from "#engine/steps/variables.ts";
import { createDraftFlow, currentDraft, saveDraft } from "#features/flows/flow-drafts.ts";
import { requireFlow } from "#features/flows/operations/access.ts";
import { startReplay } from "#features/replay/replay.ts";
import { mailboxesInView } from "#features/reports/access.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { firstFlow, withBranch, withRewrite } from "../changes.ts";
import { proposals, type StoredProposal, type Suggestion } from "../schema.ts";
import { PROPOSALS_LOCK, searchProposals } from "../search.ts";
import { branchExamples, rewriteExamples } from "./proposal-examples.ts";

const byId = z.object({ id: z.string() });
const REPLAYED_MAILS = 2000;

export const listProposals = defineOperation({
  summary:
    "Lists proposed changes to flows: new template branches, templates that people keep rewriting, and first flows.",
  scope: "read",
  assistants: true,
  route: "GET /proposals",
  input: z.object({ status: z.enum(["open", "accepted", "dismissed", "all"]).default("open") }),
  async run({ status }, call) {
    const boxes = new Map((await mailboxesInView(call)).map((mailbox) => [mailbox.id, mailbox]));
    const rows = await call.store.db
      .select({ proposal: proposals, flowName: flows.name })
      .from(proposals)
      .leftJoin(flows, eq(flows.id, proposals.targetFlowId))
      .where(
        and(among(proposals.mailboxId, [...boxes.keys()]), status === "all" ? undefined : eq(proposals.status, status)),
      )
      .orderBy(proposals.id);
    const items = rows.flatMap(({ proposal, flowName }) => {
      const mailbox = boxes.get(proposal.mailboxId);
      // The mailbox has been given another flow since.
      const astray = proposal.status === "open" && proposal.targetFlowId && proposal.targetFlowId !== mailbox?.flowId;
      return mailbox && !astray ? { ...proposal, flowName, mailbox: mailbox.address } : [];
    });
    return wholeList(items);
  },
});

export const getProposalExamples = defineOperation({
  summary: "Returns mails behind a proposal, each with the reply that was sent and the template's text for it.",
  scope: "read",
  assistants: true,
  route: "GET /proposals/:id/examples",
  input: byId.extend({ branch: z.coerce.number().int().min(0).default(0) }),
  async run({ id, branch }, call) {
    const { suggestion, mailboxId } = await proposalById(id, call);
    if (suggestion.kind === "rewrite") return { items: await rewriteExamples(suggestion.rewrite, call) };
    const chosen = suggestion.branches[branch];
    return { items: chosen ? await branchExamples(chosen, await mailboxById(call.store, mailboxId), call) : [] };
  },
});

export const findProposals = defineOperation({
  summary: "Looks through the newest mail for proposals now. It calls no model and changes no flow.",
  scope: "design",
  route: "POST /proposals/search",
  input: z.object({}),
  async run(_input, call) {
    for (const mailbox of await mailboxesInView(call)) await searchProposals(call.store, mailbox);
    return { open: (await listProposals.run({ status: "open" }, call)).total };
  },
});

export const acceptProposal = defineOperation({
  title: "Proposal accepted",
  summary:
    "Saves a proposal into its flow's draft and starts a replay of it. Nothing runs on it until a person publishes.",
  scope: "design",
  route: "POST /proposals/:id/accept",
  input: byId.extend({
    /** The `updatedAt` that the caller saw. */
    seen: z.number().optional(),
  }),
  audit: ({ id }) => ({ id }),
  run: ({ id, seen }, call) =>
    call.store.transaction(async () => {
      const { store, author } = call;
      const proposal = await openProposal(id, call);
      if (seen !== undefined && seen !== proposal.updatedAt) throw outdated();
      const { flowId, revision, definition } = await draftWith(proposal, call);
      await store.db
        .update(proposals)
        .set({ status: "accepted", decidedBy: author, targetFlowId: flowId })
        .where(eq(proposals.id, id));
      const { publishedVersionId: versionId, mailboxes: served } = await requireFlow(call, flowId);
      const mailboxIds = [proposal.mailboxId];
      if (!checkFlow(definition).problems.some(({ severity }) => severity === "error"))
        await startReplay(
          store,
          { flowId, revision, definition, versionId, mailboxIds, allowedCalls: 0 },
          REPLAYED_MAILS,
        );
      await store.publish("progress", "proposals");
      return { id, flowId, revision, published: false, mailboxes: served.map(({ address }) => address) };
    }, PROPOSALS_LOCK),
});

export const dismissProposal = defineOperation({
  title: "Proposal dismissed",
  summary: "Dismisses a proposal. Neither it nor one like it is proposed again, unless it is restored.",
  scope: "design",
  route: "POST /proposals/:id/dismiss",
  input: byId,
  audit: (input) => input,
  run: ({ id }, call) => setStatus("dismissed", () => openProposal(id, call), call),
});

export const restoreProposal = defineOperation({
  title: "Proposal restored",
  summary: "Opens a dismissed or accepted proposal again. It undoes nothing in the flow.",
  scope: "design",
  route: "POST /proposals/:id/restore",
  input: byId,
  audit: (input) => input,
  run: ({ id }, call) => setStatus("open", () => proposalById(id, call), call),
});

function setStatus(status: "open" | "dismissed", load: () => Promise<StoredProposal>, call: Call) {
  const { store, author } = call;
  return store.transaction(async () => {
    const { id, suggestion, ...proposal } = await load();
    // The decision holds for every mailbox of the flow.
    if (proposal.targetFlowId && suggestion.kind !== "first-flow")
      await requireFlow(call, proposal.targetFlowId, "change");
    const targetFlowId = suggestion.kind === "first-flow" ? null : proposal.targetFlowId;
    const decidedBy = status === "open" ? null : author;
    await store.db.update(proposals).set({ status, decidedBy, targetFlowId }).where(eq(proposals.id, id));
    await store.publish("progress", "proposals");
    return { id, status };
  }, PROPOSALS_LOCK);
}

async function draftWith({ suggestion, targetFlowId, mailboxId }: StoredProposal, call: Call) {
  const { store, actor, author } = call;
  if (suggestion.kind === "first-flow") {
    const draft = await createDraftFlow(store, firstFlow(suggestion.branches), author, [mailboxId]);
    // A mailbox keeps the flow that it has. One with none runs this from the day it is published.
    if (actor.scopes.includes("publish")) {
      await store.db
        .update(mailboxes)
        .set({ flowId: draft.flowId })
        .where(and(eq(mailboxes.id, mailboxId), isNull(mailboxes.flowId)));
      await store.publish("mailboxes", mailboxId);
    }
    return draft;
  }
  const { id } = await requireFlow(call, targetFlowId ?? "", "change");
  const { revision: base, definition } = await currentDraft(store, id);
  return saveDraft(store, id, { base, definition: changed(definition, suggestion), author });
}

function changed(flow: Flow, suggestion: Exclude<Suggestion, { kind: "first-flow" }>): Flow {
  if (suggestion.kind === "category") {
    const [branch] = suggestion.branches;
    if (Object.values(flow.steps).some(({ template }) => template === branch.template)) throw outdated();
    return withBranch(flow, branch);
  }
  const { step, translation, current } = suggestion.rewrite;
  // It must not overwrite an edit that somebody has made meanwhile.
  if (valueAt(flow.steps, [step, ...(translation ? ["translations", translation] : ["template"])]) !== current)
    throw outdated();
  return withRewrite(flow, suggestion.rewrite);
}

async function proposalById(id: string, { store, actor }: Call): Promise<StoredProposal> {
  const [proposal] = await store.db.select().from(proposals).where(eq(proposals.id, id));
  return requireVisible(actor, proposal, "proposal");
}

async function openProposal(id: string, call: Call): Promise<StoredProposal> {
  const proposal = await proposalById(id, call);
  if (proposal.status === "open") return proposal;
  throw new SortroomError("conflict", {
    code: "proposal-decided",
    message: "Somebody has already decided on this proposal.",
    remedy: "Reload the list.",
  });
}

function outdated(): SortroomError {
  return new SortroomError("conflict", {
    code: "proposal-outdated",
    message: "The proposal or its flow has changed since you saw it.",
    remedy: "Look for proposals again, and read the result.",
  });
}
