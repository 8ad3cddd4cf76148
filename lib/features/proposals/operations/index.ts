export {
  acceptProposal,
  dismissProposal,
  findProposals,
  getProposalExamples,
  listProposals,
  restoreProposal,
} from "./proposals.ts";
export * from "./topics.ts";
