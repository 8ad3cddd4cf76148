import type { ProblemTexts } from "../messages.ts";

export default {
  "stale-other-mailbox": [
    "Tatáž zpráva přišla i do jiné vaší schránky a odpověď odešla odtamtud.",
    "Nic dalšího není potřeba.",
  ],
  "notice-needs-mailbox": [
    "Upozornění e-mailem potřebuje připojenou schránku.",
    "Připojte schránku, nebo použijte webhook.",
  ],
  "notice-bad-target": [
    "Cíl upozornění není platný.",
    "Zadejte e-mailovou adresu, nebo u webhooku adresu začínající https://.",
  ],
  "notice-target-lost": [
    "Uloženou adresu nelze přečíst, protože vznikla s jiným SORTROOM_SECRET.",
    "Zadejte ji znovu.",
  ],
  "notice-paused": ["Odesílání je pozastaveno, takže upozornění e-mailem čekají.", "Obnovte odesílání."],
  "backup-not-written": [
    "Zálohu {path} se nepodařilo zapsat: {reason}.",
    "Ověřte, že do její složky lze zapisovat a je v ní místo.",
  ],
  "hold-restored": [
    "Sortroom byl obnoven ze zálohy a tato zpráva mohla odejít až po jejím pořízení.",
    "Podívejte se do Odeslaných a pak ji schvalte, nebo zamítněte.",
  ],
} satisfies ProblemTexts;
