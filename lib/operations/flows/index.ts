export {
  compareFlow,
  discardFlowDraft,
  getFlowVersion,
  keepFlowSuggestions,
  listFlowVersions,
  publishFlow,
  rollBackFlow,
  saveFlowDraft,
} from "./drafts.ts";
export * from "./files.ts";
export * from "./flows.ts";
export * from "./history.ts";
export * from "./replay.ts";
export * from "./say.ts";
export * from "./trials.ts";
