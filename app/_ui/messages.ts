import { messagesHook } from "../_i18n/index.ts";

export const useMessages = messagesHook("ui", {
  loading: "Loading",
  noMatch: "Nothing matches.",
  help: "How it works",
  copied: "Copied",
  notifications: "Notifications",
  preferences: "Language and appearance",
  appearance: "Appearance",
  theme: { system: "Follow the system", light: "Light", dark: "Dark" },
  rung: { rule: "Rule", learned: "Learned", model: "Model", agent: "Agent", person: "Person" },
  missing: { title: "There is no such page", text: "The link may be old, or mistyped." },
  fault: {
    title: "This page could not be shown",
    text: "Your mail and drafts are safe. If it happens again, the server’s log has the cause.",
  },
});
