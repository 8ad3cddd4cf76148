import { messagesHook } from "../_i18n/index.ts";

export const useAccountMessages = messagesHook("accounts", {
  name: "Your name",
  newPassword: "New password",
  passwordHint: "At least {least} characters.",
  showPassword: "Show password",
  continueWith: "Continue with {provider}",
  or: "or",
  done: "Done",
  role: { viewer: "Viewer", approver: "Approver", editor: "Editor", administrator: "Administrator" },
  scope: {
    read: "Read",
    draft: "Draft",
    design: "Design",
    approve: "Approve",
    publish: "Publish",
    admin: "Administer",
  },
});
