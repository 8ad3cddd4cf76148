import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("audit", {
  title: "Audit log",
  help: "Who approved, sent, published or changed what. Open an entry for its details.",
  show: { all: "Everything", changes: "Decisions and changes", sends: "Sends" },
  kind: { token: "Token", assistant: "Assistant", flow: "Automatic" },
  empty: "Nothing here yet",
  total: "{count, plural, one {# entry} other {# entries}}",
  yes: "Yes",
  no: "No",
  none: "None",
  notSet: "Not set",
  all: "All",
  newer: "Newer",
  older: "Older",
});
