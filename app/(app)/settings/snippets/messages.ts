import { defineMessages } from "@/app/_i18n/messages.ts";

export const messages = defineMessages({
  en: {
    title: "Snippets",
    description: "Text that your team writes again and again. Put one into a reply with the snippet button under it.",
    add: "New snippet",
    edit: "Edit {name}",
    remove: "Delete {name}",
    removed: "Deleted “{name}”",
    undo: "Undo",
    name: "Name",
    text: "Text",
    save: "Save",
    cancel: "Cancel",
    empty: "No snippets yet",
    emptyHint: "A return address or your bank details make a good first one.",
  },
  cs: {
    title: "Úryvky",
    description: "Text, který váš tým píše pořád dokola. Do odpovědi ho vložíte tlačítkem pod ní.",
    add: "Nový úryvek",
    edit: "Upravit {name}",
    remove: "Smazat {name}",
    removed: "Úryvek „{name}“ je smazán",
    undo: "Vrátit",
    name: "Název",
    text: "Text",
    save: "Uložit",
    cancel: "Zrušit",
    empty: "Zatím žádné úryvky",
    emptyHint: "Začněte třeba adresou pro vracení zboží nebo číslem účtu.",
  },
});
