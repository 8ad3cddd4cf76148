import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { mailboxById } from "#core/conversations/rows.ts";
import {
  byId,
  type Call,
  defineOperation,
  mailboxesInView,
  requireVisible,
  wholeList,
} from "#core/operations/operation.ts";
import { flows } from "#core/runs/schema.ts";
import { requireFlow } from "#features/flows/operations/access.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { accept, outdated } from "../accept.ts";
import { branchesIn, proposals, type StoredProposal } from "../schema.ts";
import { PROPOSALS_LOCK, searchProposals } from "../search.ts";
import { branchExamples, rewriteExamples } from "./proposal-examples.ts";

export const listProposals = defineOperation({
  summary: "Lists proposed changes to flows: recurring topics, and templates that people keep rewriting.",
  scope: "read",
  assistants: true,
  route: "GET /proposals",
  input: z.object({
    status: z.enum(["open", "accepted", "dismissed", "all"]).default("open"),
    mailboxId: z.string().optional(),
  }),
  async run({ status, mailboxId }, call) {
    const boxes = new Map((await mailboxesInView(call, mailboxId)).map((mailbox) => [mailbox.id, mailbox]));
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
    const chosen = branchesIn(suggestion)[branch];
    return { items: chosen ? await branchExamples(chosen, await mailboxById(call.store, mailboxId), call) : [] };
  },
});

export const findProposals = defineOperation({
  summary: "Looks through the newest mail for proposals now. It calls no model and changes no flow.",
  scope: "design",
  route: "POST /proposals/search",
  input: z.object({ mailboxId: z.string().optional() }),
  async run({ mailboxId }, call) {
    for (const mailbox of await mailboxesInView(call, mailboxId)) await searchProposals(call.store, mailbox);
    return { open: (await listProposals.run({ status: "open", mailboxId }, call)).total };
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
      const proposal = await openProposal(id, call);
      if (seen !== undefined && seen !== proposal.updatedAt) throw outdated();
      return { id, ...(await accept([proposal], call)) };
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
  summary:
    "Opens a dismissed or accepted proposal again, and undoes nothing in the flow. Of an open topic, it drops the edits and merges.",
  scope: "design",
  route: "POST /proposals/:id/restore",
  input: byId,
  audit: (input) => input,
  async run({ id }, call) {
    const { status, mailboxId } = await proposalById(id, call);
    const restored = await setStatus("open", () => proposalById(id, call), call);
    if (status === "open") await searchProposals(call.store, await mailboxById(call.store, mailboxId));
    return restored;
  },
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
    const unedited = status === proposal.status &&
      suggestion.kind !== "rewrite" && {
        suggestion: { ...suggestion, branches: suggestion.branches.map((branch) => ({ ...branch, edited: false })) },
      };
    await store.db
      .update(proposals)
      .set({ status, decidedBy, targetFlowId, ...unedited })
      .where(eq(proposals.id, id));
    await store.publish("progress", "proposals");
    return { id, status };
  }, PROPOSALS_LOCK);
}

async function proposalById(id: string, { store, actor }: Call): Promise<StoredProposal> {
  const [proposal] = await store.db.select().from(proposals).where(eq(proposals.id, id));
  return requireVisible(actor, proposal, "proposal");
}

export async function openProposal(id: string, call: Call): Promise<StoredProposal> {
  const proposal = await proposalById(id, call);
  if (proposal.status === "open") return proposal;
  throw new SortroomError("conflict", {
    code: "proposal-decided",
    message: "Somebody has already decided on this proposal.",
    remedy: "Reload the list.",
  });
}
