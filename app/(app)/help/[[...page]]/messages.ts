import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("help", {
  contents: "Contents",
  guide: "Guide",
  reference: "Reference",
  inEnglish: "This page is only in English.",
});
