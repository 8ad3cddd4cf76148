import { defineMessages } from "@/app/_i18n/index.ts";

export const messages = defineMessages({
  en: {
    first: {
      title: "Welcome to Sortroom",
      help: "Create the administrator's account. Then connect a mailbox, or try it with sample mail.",
    },
    join: { title: "Join your team", help: "You are invited to Sortroom. Your role: {role}." },
    recover: { title: "Choose a new password", help: "This signs you out on every other device." },
    spent: {
      title: "This link no longer works",
      help: "It has been used or has expired. Sign in if you have an account, or ask an administrator for a new link.",
    },
    findLink:
      "To create the first account, open the link that Sortroom printed when it started. It is in the terminal, or in the container's log. Starting again prints a new one.",
    create: "Create account",
    setPassword: "Set password",
    signIn: "Sign in",
  },
  cs: {
    first: {
      title: "Vítejte v Sortroomu",
      help: "Vytvořte účet správce. Potom připojte schránku, nebo si vše vyzkoušejte na ukázkové poště.",
    },
    join: { title: "Přidejte se k týmu", help: "Máte pozvánku do Sortroomu. Vaše role: {role}." },
    recover: { title: "Zvolte si nové heslo", help: "Na ostatních zařízeních vás to odhlásí." },
    spent: {
      title: "Tento odkaz už neplatí",
      help: "Byl už použit, nebo vypršel. Máte-li účet, přihlaste se; jinak požádejte správce o nový odkaz.",
    },
    findLink:
      "První účet vytvoříte přes odkaz, který Sortroom vypsal při spuštění. Najdete ho v terminálu nebo v logu kontejneru. Další spuštění vypíše nový.",
    create: "Vytvořit účet",
    setPassword: "Nastavit heslo",
    signIn: "Přihlásit se",
  },
});
