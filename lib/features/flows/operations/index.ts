export { uploadFlowFile } from "./attachments.ts";
export { discardFlowDraft, keepFlowSuggestions, saveFlowDraft } from "./drafts.ts";
export * from "./files.ts";
export * from "./flows.ts";
export * from "./publishing.ts";
export * from "./say.ts";
export * from "./traffic.ts";
export * from "./trials.ts";
export { compareFlow, getFlowVersion, listFlowVersions } from "./versions.ts";
