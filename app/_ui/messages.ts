import { defineMessages } from "../_i18n/messages.ts";

export const messages = defineMessages({
  en: {
    close: "Close",
    cancel: "Cancel",
    loading: "Loading",
    noMatch: "Nothing matches.",
    copy: "Copy",
    copied: "Copied",
    notifications: "Notifications",
    preferences: "Language and appearance",
    language: "Language",
    appearance: "Appearance",
    theme: { system: "Follow the system", light: "Light", dark: "Dark" },
    rung: { rule: "Rule", learned: "Learned", model: "Model", agent: "Agent", person: "Person" },
    missing: { title: "There is no such page", text: "The link may be old, or mistyped.", action: "Go to the inbox" },
    fault: {
      title: "This page could not be shown",
      text: "Your mail and drafts are safe. If it happens again, the server’s log has the cause.",
      action: "Try again",
    },
  },
  cs: {
    close: "Zavřít",
    cancel: "Zrušit",
    loading: "Načítá se",
    noMatch: "Nic neodpovídá.",
    copy: "Kopírovat",
    copied: "Zkopírováno",
    notifications: "Oznámení",
    preferences: "Jazyk a vzhled",
    language: "Jazyk",
    appearance: "Vzhled",
    theme: { system: "Podle systému", light: "Světlý", dark: "Tmavý" },
    rung: { rule: "Pravidlo", learned: "Naučené", model: "Model", agent: "Agent", person: "Člověk" },
    missing: {
      title: "Taková stránka neexistuje",
      text: "Odkaz může být starý nebo s překlepem.",
      action: "Přejít do pošty",
    },
    fault: {
      title: "Stránku se nepodařilo zobrazit",
      text: "Pošta i koncepty jsou v bezpečí. Pokud se to bude opakovat, příčinu najdete v logu serveru.",
      action: "Zkusit znovu",
    },
  },
});
