import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("inbox/webhook", {
  title: "Webhook",
  step: "from the step “{step}”",
  secret: "Secret",
  key: "Its id",
  body: "What is sent",
  answer: "The answer",
  told: "Given in place of the answer",
  goesOn: "The flow goes on with its answer.",
  unclear: "Look in that system, then say here whether it was done. Nothing is sent again until you do.",
  done: "It was done",
  doneAlready: "It is already done",
  notDone: "Not done: send it again",
  twice: "Do it a second time",
  marked: "Marked as done",
  dialog: {
    plain: "The request is not sent. The flow goes on with its next step.",
    values:
      "The request is not sent. Copy these from that system, and the flow goes on with them. With none, the reply is left to you.",
    earlier: "The request is not sent. The flow goes on with the earlier request’s answer.",
    file: "The file’s web address",
    action: "Go on",
  },
});
