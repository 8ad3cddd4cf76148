import { defineMessages } from "@/app/_i18n/messages.ts";

export const messages = defineMessages({
  en: {
    title: "Data",
    description: "Backups, how long things are kept, and one person’s right to see or erase theirs.",
    saved: "Saved",
    backups: {
      title: "Backups",
      help: "They are written to {folder}. Copy them to another machine. They hold all your mail, but not the secret that opens stored passwords.",
      now: "Back up now",
      made: "The backup is written",
      every: "Back up",
      never: "Never",
      days: "{days, plural, =1 {Every day} =7 {Every week} other {Every # days}}",
      kept: "Backups to keep",
      file: "File",
      at: "Made",
      size: "Size",
      stays: "Stays",
      staysHelp:
        "Sortroom deletes only the scheduled backups that this database wrote. One from before an upgrade or a restore, or from another installation, stays until you delete it.",
    },
    retention: {
      title: "How long things are kept",
      help: "Mail that still waits for somebody is never deleted, and neither is anything on your mail server.",
      keepMailDays: "Settled mail",
      keepTracesDays: "The agent’s traces",
      keepAuditDays: "Audit log",
      forever: "For ever",
      days: "{days, plural, =365 {1 year} =730 {2 years} =1825 {5 years} one {# day} other {# days}}",
      confirm: "Delete what is older than {period}?",
      warning: "{what}: whatever is older goes within the hour, and this cannot be undone.",
      action: "Delete what is older",
    },
    person: {
      title: "One correspondent",
      help: "Their mail, drafts, traces, notes, cases, table rows and what was learned from them.",
      address: "E-mail address",
      export: "Export",
      erase: "Erase",
      confirm: "Erase {address}?",
      warning:
        "Their mail is deleted, and their address is taken out of other people’s mail and waiting replies. This cannot be undone. A block on them stays in force.",
      erased:
        "{count, plural, =0 {Erased. They had no conversations} one {Erased, with # conversation} other {Erased, with # conversations}}",
      others:
        "{count, plural, one {The address was taken out of # conversation of somebody else, which stays.} other {The address was taken out of # conversations of other people, which stay.}}",
    },
    remains: {
      title: "What remains",
      accounts: { name: "Accounts", help: "Remove them under Team." },
      mailboxes: { name: "Mailboxes", help: "Their settings name the address." },
      notices: { name: "Notices", help: "They still go to this address until you remove them." },
      flows: {
        name: "Flows",
        help: "A version names the address. A step that forwards to it goes on doing so until you change it.",
      },
      knowledge: { name: "Knowledge", help: "Edit or delete these." },
      snippets: { name: "Snippets", help: "Edit or delete these." },
      skills: { name: "Skills", help: "Edit or delete these." },
      tables: { name: "Public tables", help: "Upload them again without the address." },
      uploads: { name: "Uploaded files", help: "Flows or other people’s replies attach these." },
      settings: { name: "Settings", help: "These name the address." },
      attachments: {
        name: "Attachments",
        help: "Files in these mails of other people hold the address, and cannot be rewritten.",
      },
      tableSources: {
        name: "Sources of tables",
        help: "The rows come back with a refresh, unless you delete them at the source.",
      },
      backups: {
        name: "Backups",
        help: "They hold what was stored when they were made. Restoring one here erases the address again.",
      },
      rule: {
        name: "A sender rule",
        help: "The block, or “never show to a model”, stays in force. It is kept under a hash of the address.",
      },
      outside: {
        name: "Out of Sortroom’s reach",
        help: "Your mail server, copies of backups elsewhere, what was sent to models and other services, and what other people quoted or wrote about them. A hash of the address and of each mail stays, so that they do not come back.",
      },
    },
  },
  cs: {
    title: "Data",
    description: "Zálohy, doba uchování a právo každého vidět nebo vymazat své údaje.",
    saved: "Uloženo",
    backups: {
      title: "Zálohy",
      help: "Ukládají se do {folder}. Kopírujte je na jiný počítač. Je v nich všechna pošta, ale ne klíč k uloženým heslům.",
      now: "Zálohovat teď",
      made: "Záloha je hotová",
      every: "Zálohovat",
      never: "Nikdy",
      days: "{days, plural, =1 {Každý den} =7 {Každý týden} few {Každé # dny} other {Každých # dní}}",
      kept: "Kolik záloh ponechat",
      file: "Soubor",
      at: "Vytvořeno",
      size: "Velikost",
      stays: "Zůstává",
      staysHelp:
        "Sortroom maže jen pravidelné zálohy, které pořídila tato databáze. Záloha z doby před aktualizací či obnovou nebo z jiné instalace zůstává, dokud ji nesmažete.",
    },
    retention: {
      title: "Doba uchování",
      help: "Pošta, která na někoho čeká, se nemaže nikdy. Stejně tak nic na vašem poštovním serveru.",
      keepMailDays: "Vyřízená pošta",
      keepTracesDays: "Záznamy agenta",
      keepAuditDays: "Záznam změn",
      forever: "Napořád",
      days: "{days, plural, =365 {1 rok} =730 {2 roky} =1825 {5 let} one {# den} few {# dny} other {# dní}}",
      confirm: "Smazat vše starší než {period}?",
      warning: "{what}: vše starší do hodiny zmizí a nejde to vrátit.",
      action: "Smazat starší",
    },
    person: {
      title: "Jeden odesílatel",
      help: "Jeho pošta, koncepty, záznamy, poznámky, testovací případy, řádky tabulek i to, co se z nich Sortroom naučil.",
      address: "E-mailová adresa",
      export: "Exportovat",
      erase: "Vymazat",
      confirm: "Vymazat {address}?",
      warning:
        "Pošta dotyčného se smaže a jeho adresa zmizí i z pošty ostatních a z čekajících odpovědí. Nejde to vrátit. Případné blokování platí dál.",
      erased:
        "{count, plural, =0 {Vymazáno. Žádné konverzace nebyly} one {Vymazáno včetně # konverzace} other {Vymazáno včetně # konverzací}}",
      others:
        "{count, plural, one {Adresa byla odstraněna z # konverzace někoho jiného, která zůstává.} other {Adresa byla odstraněna z # konverzací jiných lidí, které zůstávají.}}",
    },
    remains: {
      title: "Co zůstává",
      accounts: { name: "Účty", help: "Odeberte je v části Tým." },
      mailboxes: { name: "Schránky", help: "Adresa je v jejich nastavení." },
      notices: { name: "Upozornění", help: "Na tuto adresu chodí dál, dokud je neodeberete." },
      flows: {
        name: "Postupy",
        help: "Adresa je v některé verzi. Krok, který na ni přeposílá, to dělá dál, dokud ho nezměníte.",
      },
      knowledge: { name: "Znalosti", help: "Upravte je, nebo smažte." },
      snippets: { name: "Úryvky", help: "Upravte je, nebo smažte." },
      skills: { name: "Dovednosti", help: "Upravte je, nebo smažte." },
      tables: { name: "Veřejné tabulky", help: "Nahrajte je znovu bez této adresy." },
      uploads: { name: "Nahrané soubory", help: "Přikládají je postupy nebo odpovědi jiným lidem." },
      settings: { name: "Nastavení", help: "Adresa je v těchto položkách." },
      attachments: { name: "Přílohy", help: "Adresa je v souborech u těchto zpráv jiných lidí a ty nelze přepsat." },
      tableSources: { name: "Zdroje tabulek", help: "Řádky se při obnovení vrátí, pokud je nesmažete ve zdroji." },
      backups: {
        name: "Zálohy",
        help: "Je v nich, co bylo uloženo v době jejich vzniku. Když některou obnovíte zde, adresa se vymaže znovu.",
      },
      rule: {
        name: "Pravidlo odesílatele",
        help: "Blokování nebo „nikdy neukazovat modelu“ platí dál. Je uloženo pod otiskem adresy.",
      },
      outside: {
        name: "Mimo dosah Sortroomu",
        help: "Váš poštovní server, kopie záloh jinde, co odešlo modelům a jiným službám a co o dotyčném napsali nebo z něj citovali jiní. Zůstává otisk adresy a každé zprávy, aby se nevrátily.",
      },
    },
  },
});
