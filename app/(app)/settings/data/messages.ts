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
    },
    retention: {
      title: "How long things are kept",
      help: "Mail that still waits for somebody is never deleted, and neither is anything on your mail server.",
      keepMailDays: "Settled mail",
      keepTracesDays: "The agent’s traces",
      keepAuditDays: "Audit log",
      forever: "For ever",
      days: "{days, plural, =365 {1 year} =730 {2 years} =1825 {5 years} one {# day} other {# days}}",
      confirm: "{days, plural, one {Delete what is older than # day?} other {Delete what is older than # days?}}",
      warning: "{what}: whatever is older goes within the hour, and this cannot be undone.",
      action: "Keep no longer",
    },
    person: {
      title: "One correspondent",
      help: "Their mail, drafts, traces, notes, cases, table rows and what was learned from them.",
      address: "E-mail address",
      export: "Export",
      erase: "Erase",
      confirm: "Erase {address}?",
      warning:
        "This cannot be undone, and it lifts any block on them. Your mail server, earlier backups and the sources of your tables keep their own copies.",
      erased:
        "{count, plural, =0 {Erased. They had no conversations} one {Erased, with # conversation} other {Erased, with # conversations}}",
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
    },
    retention: {
      title: "Doba uchování",
      help: "Pošta, která na někoho čeká, se nemaže nikdy. Stejně tak nic na vašem poštovním serveru.",
      keepMailDays: "Vyřízená pošta",
      keepTracesDays: "Záznamy agenta",
      keepAuditDays: "Protokol změn",
      forever: "Napořád",
      days: "{days, plural, =365 {1 rok} =730 {2 roky} =1825 {5 let} one {# den} few {# dny} other {# dní}}",
      confirm:
        "{days, plural, one {Smazat vše starší než # den?} few {Smazat vše starší než # dny?} other {Smazat vše starší než # dní?}}",
      warning: "{what}: vše starší do hodiny zmizí a nejde to vrátit.",
      action: "Déle neuchovávat",
    },
    person: {
      title: "Jeden odesílatel",
      help: "Jeho pošta, koncepty, záznamy, poznámky, testovací případy, řádky tabulek i to, co se z nich Sortroom naučil.",
      address: "E-mailová adresa",
      export: "Exportovat",
      erase: "Vymazat",
      confirm: "Vymazat {address}?",
      warning:
        "Nejde to vrátit a zruší se tím i případné blokování. Poštovní server, starší zálohy a zdroje tabulek si své kopie ponechají.",
      erased:
        "{count, plural, =0 {Vymazáno. Žádné konverzace nebyly} one {Vymazáno včetně # konverzace} other {Vymazáno včetně # konverzací}}",
    },
  },
});
