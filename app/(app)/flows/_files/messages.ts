import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("flows/files", {
  published: "Version {number, number}, which is published",
  draft: "The draft, with its unpublished edits",
  neverPublished: "This flow has never been published. The file is its draft.",
  leftOut: "The file leaves out these attachments. Elsewhere, attach them again.",
  attachment: "{name}, in “{step}”",
  download: "Download",
  wasUnpublished: "The file held unpublished edits.",
  missing: "Attach these again, as the file does not hold them: {names}.",
});
