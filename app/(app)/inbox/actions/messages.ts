import { defineMessages } from "@/app/_i18n/messages.ts";

export const messages = defineMessages({
  en: {
    approve: "Approve", send: "Send", retry: "Try again", sendAgain: "Send it again", arrived: "It arrived", edit: "Edit", write: "Write a reply", reject: "Reject", discard: "Discard", redo: "Redo", close: "Close", closeLong: "Close with no reply", reopen: "Reopen", snooze: "Snooze", wake: "End the snooze", assign: "Assign", batch: "Approve like drafts together", snippet: "Insert a snippet", category: "Fix the category", saveCase: "Save as a case", block: "Block this sender", unblock: "Unblock this sender", noModel: "Never show their mail to a model", allowModel: "Let a model see their mail",
    more: "More actions",
    cancel: "Cancel",
    readOnly: "Your role can read mail, but not decide on it.",
    done: { approved: "Approved for {to}", paused: "Approved. It waits while sending is paused.", sample: "Approved. Sample mail is never sent.", rejected: "Rejected. It now needs a person.", closed: "Closed with no reply", arrived: "Marked as sent", snoozed: "Snoozed until {when}", batch: "{count, plural, one {Approved # draft} other {Approved # drafts}}", refused: "{count, plural, one {# draft had changed and was} other {# drafts had changed and were}} left out.", rule: "Saved. It applies to their mail from now on.", savedCase: "Saved as a case for evals", empty: "Write the reply first.", uploading: "Wait for the attachment to finish." },
    redoDialog: { title: "Redo with a note", hint: "The flow runs again from its last use of a model, which reads your note.", note: "What should be different?", example: "Shorter, and offer an exchange first." },
    snoozeDialog: { title: "Snooze until", hour: "In an hour", tomorrow: "Tomorrow morning", monday: "Monday morning", week: "In a week", custom: "Or pick a time" },
    assignDialog: { title: "Assign to", me: "me", nobody: "Nobody" },
    snippetDialog: { manage: "Manage snippets" },
    batchDialog: { title: "Approve like drafts together", hint: "These replies come from one template, and nobody has edited them. Untick any that do not fit their question.", include: "Approve the reply to {to}", approve: "{count, plural, one {Approve # draft} other {Approve # drafts}}", none: "No draft from this template can be approved in a batch." },
    categoryDialog: { title: "The right category", none: "None of these" },
  },
  cs: {
    approve: "Schválit", send: "Odeslat", retry: "Zkusit znovu", sendAgain: "Poslat znovu", arrived: "Dorazila", edit: "Upravit", write: "Napsat odpověď", reject: "Zamítnout", discard: "Zahodit", redo: "Přepracovat", close: "Uzavřít", closeLong: "Uzavřít bez odpovědi", reopen: "Znovu otevřít", snooze: "Odložit", wake: "Zrušit odložení", assign: "Přidělit", batch: "Schválit podobné najednou", snippet: "Vložit úryvek", category: "Opravit kategorii", saveCase: "Uložit jako testovací případ", block: "Blokovat odesílatele", unblock: "Odblokovat odesílatele", noModel: "Nikdy neukazovat jeho poštu modelu", allowModel: "Povolit modelu číst jeho poštu",
    more: "Další akce",
    cancel: "Zrušit",
    readOnly: "Vaše role může poštu číst, ale ne o ní rozhodovat.",
    done: { approved: "Schváleno pro {to}", paused: "Schváleno. Počká, dokud je odesílání pozastaveno.", sample: "Schváleno. Ukázková pošta se neodesílá.", rejected: "Zamítnuto. Zpráva teď čeká na člověka.", closed: "Uzavřeno bez odpovědi", arrived: "Označeno jako odeslané", snoozed: "Odloženo do {when}", batch: "{count, plural, one {Schválen # koncept} few {Schváleny # koncepty} other {Schváleno # konceptů}}", refused: "{count, plural, one {# koncept se změnil a byl vynechán} few {# koncepty se změnily a byly vynechány} other {# konceptů se změnilo a bylo vynecháno}}.", rule: "Uloženo. Platí pro jeho další poštu.", savedCase: "Uloženo jako testovací případ", empty: "Nejdřív napište odpověď.", uploading: "Počkejte, než se příloha nahraje." },
    redoDialog: { title: "Přepracovat s poznámkou", hint: "Postup proběhne znovu od posledního použití modelu a ten si přečte vaši poznámku.", note: "Co má být jinak?", example: "Stručněji a nejdřív nabídni výměnu." },
    snoozeDialog: { title: "Odložit do", hour: "Za hodinu", tomorrow: "Zítra ráno", monday: "V pondělí ráno", week: "Za týden", custom: "Nebo zvolte čas" },
    assignDialog: { title: "Komu přidělit", me: "já", nobody: "Nikomu" },
    snippetDialog: { manage: "Spravovat úryvky" },
    batchDialog: { title: "Schválit podobné najednou", hint: "Tyto odpovědi vznikly z jedné šablony a nikdo je neupravil. Zrušte výběr u těch, které k dotazu nesedí.", include: "Schválit odpověď pro {to}", approve: "{count, plural, one {Schválit # koncept} few {Schválit # koncepty} other {Schválit # konceptů}}", none: "Žádný koncept z této šablony nelze schválit hromadně." },
    categoryDialog: { title: "Správná kategorie", none: "Žádná z nich" },
  },
});
