import { defineMessages } from "@/app/_i18n/index.ts";

export const messages = defineMessages({
  en: {
    progress: "Set-up",
    steps: { mailbox: "Mailbox", model: "Model", flow: "Flow" },
    mailbox: {
      title: "Connect your mailbox",
      another: "Connect another mailbox",
      description:
        "Sortroom reads new mail as it arrives and drafts the replies. Nothing is sent until you approve it.",
      sample: "Just looking?",
      sampleHint: "Fill the inbox with an invented shop’s mail. Nothing can be sent, and one click removes it.",
      later: "Go to the inbox",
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
        "Orders, returns, complaints and invoices get a draft from a template. Other questions go to the agent, or to you.",
      freelancer: "Freelancer’s inbox",
      freelancerHint: "Enquiries and meetings get a draft from a template. Money and urgent mail come straight to you.",
      existing: "One of your flows.",
      finish: "Finish",
    },
  },
  cs: {
    progress: "Nastavení",
    steps: { mailbox: "Schránka", model: "Model", flow: "Postup" },
    mailbox: {
      title: "Připojte svou schránku",
      another: "Připojte další schránku",
      description:
        "Sortroom čte novou poštu, jakmile dorazí, a připravuje odpovědi. Dokud je neschválíte, nic neodejde.",
      sample: "Chcete se jen podívat?",
      sampleHint: "Naplňte poštu zprávami smyšleného obchodu. Nic nelze odeslat a jedním kliknutím je zase odeberete.",
      later: "Přejít do pošty",
    },
    model: {
      title: "Vyberte model, nebo žádný",
      description:
        "Jazykový model třídí poštu, na kterou klíčová slova nestačí, a navrhuje odpovědi na otevřené otázky.",
    },
    flow: {
      title: "Vyberte postup pro začátek",
      description: "Postup určuje, co se s každou zprávou stane. Každý krok můžete později změnit.",
      label: "Postup",
      "shop-support": "Podpora e-shopu",
      "shop-supportHint":
        "Objednávky, vrácení, reklamace a faktury dostanou koncept podle šablony. Ostatní dotazy jdou agentovi, nebo vám.",
      freelancer: "Pošta na volné noze",
      freelancerHint: "Poptávky a schůzky dostanou koncept podle šablony. Peníze a naléhavé zprávy jdou rovnou vám.",
      existing: "Jeden z vašich postupů.",
      finish: "Dokončit",
    },
  },
});
