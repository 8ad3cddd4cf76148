import { defineMessages } from "@/app/_i18n/index.ts";

export const messages = defineMessages({
  en: {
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
  },
  cs: {
    title: "Záznam změn",
    help: "Kdo co schválil, odeslal, publikoval nebo změnil. Podrobnosti uvidíte po rozbalení záznamu.",
    show: { all: "Vše", changes: "Rozhodnutí a změny", sends: "Odeslané" },
    kind: { token: "Token", assistant: "Asistent", flow: "Automaticky" },
    empty: "Zatím tu nic není",
    total: "{count, plural, one {# záznam} few {# záznamy} other {# záznamů}}",
    yes: "Ano",
    no: "Ne",
    none: "Žádné",
    notSet: "Nenastaveno",
    all: "Všechny",
    newer: "Novější",
    older: "Starší",
  },
});
