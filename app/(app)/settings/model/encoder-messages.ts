import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("encoder", {
  label: "Understand meaning, across languages",
  hint: "A sentence encoder on this server knows that “money back” and “vrácení peněz” both mean a refund. It sends no mail anywhere.",
  size: "It is a download of {megabytes, number} MB from huggingface.co, and takes about 350 MB of memory while in use.",
  fromEnvironment: "This is set by SORTROOM_ENCODER.",
  downloading: "Downloading the encoder: {done, number} of {total, number} MB. You can carry on meanwhile.",
  ready: "The encoder is ready.",
  meanwhile: "Until then, Sortroom goes by words alone.",
});
