import { defineMessages } from "#platform/base/languages.ts";

export const accountMessages = defineMessages("accounts", {
  email: "E-mail address",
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
