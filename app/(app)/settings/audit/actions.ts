import { messagesHook } from "@/app/_i18n/index.ts";

/** The entries of the audit log that no operation's `title` names. */
export const useActionNames = messagesHook("audit/actions", {
  send: "Sent to",
  signIn: "Signed in",
  signInWithBackupCode: "Signed in with a backup code",
  join: "Account created",
  changePassword: "Password changed",
  switchOnTwoFactor: "Two-factor login switched on",
  switchOffTwoFactor: "Two-factor login switched off",
  connectAssistant: "Assistant connected",
  assistantTokenReused: "Assistant disconnected, because its token was used twice",
  approveDraft: "Draft approved",
  rejectDraft: "Draft rejected",
  undoApproval: "Approval taken back",
  retryDraft: "Send tried again",
  markDraftSent: "Unclear send marked as sent",
});
