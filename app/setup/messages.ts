import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("setup", {
  progress: "Set-up",
  steps: { mailbox: "Mailbox", model: "Model", flow: "Flow", history: "History" },
  mailbox: {
    title: "Connect your mailbox",
    another: "Connect another mailbox",
    description: "Sortroom reads new mail as it arrives and drafts the replies. Nothing is sent until you approve it.",
    sample: "Just looking?",
    sampleHint: "Fill the inbox with an invented shop’s mail. Nothing can be sent, and one click removes it.",
  },
  model: {
    title: "Choose a model, or none",
    description: "A language model sorts the mail that keywords cannot, and drafts replies to open questions.",
  },
  flow: {
    title: "Pick a flow to start from",
    description: "A flow decides what happens to each mail. You can change every step later.",
    label: "Flow",
    "shop-support": "Shop support",
    "shop-supportHint":
      "Answers order status and decides returns, once you connect your shop or upload your orders. Other questions go to the agent, or to you.",
    freelancer: "Freelancer’s inbox",
    freelancerHint: "Enquiries and meetings get a draft from a template. Money and urgent mail come straight to you.",
    existing: "One of your flows.",
  },
  history: {
    title: "Learn from your earlier mail",
    description: "The mailbox already holds what people ask and how you answer.",
    topics: "See your recurring topics, with templates made from your own replies.",
    unanswered: "Find recent mail that nobody answered.",
    search: "Search it all, and see what each sender wrote before.",
    hint: "Sortroom copies INBOX and Sent while you go on. Nothing is sent, and nothing changes in the mailbox.",
    import: "Import earlier mail",
    skip: "Skip for now",
  },
});
