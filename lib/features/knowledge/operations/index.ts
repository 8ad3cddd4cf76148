export * from "./documents.ts";
export * from "./drafts.ts";
