import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("inbox/files", {
  download: "Download",
  previous: "Previous file",
  next: "Next file",
  zoom: "Larger",
  page: "Page {page} of {pages}",
  morePages: "{count, plural, one {Show the last page} other {Show more of the # other pages}}",
  failed: "This file cannot be shown here. It may be damaged or locked; download it to try another program.",
});
