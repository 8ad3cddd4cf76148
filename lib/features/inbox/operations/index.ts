export { getDraftAttachment, uploadAttachment } from "./attachments.ts";
export { listCategories } from "./categories.ts";
export * from "./conversations.ts";
export { approveDraft, editDraft, markDraftSent, rejectDraft, retryDraft, undoApproval } from "./drafts.ts";
export * from "./lists.ts";
export * from "./reading.ts";
export { markAllSeen, markSeen } from "./seen.ts";
export * from "./status.ts";
export * from "./thread.ts";
