import type { ProblemTexts } from "../messages.ts";

export default {
  "backup-not-written": [
    "Zálohu {path} se nepodařilo zapsat: {reason}.",
    "Ověřte, že do její složky lze zapisovat a je v ní místo.",
  ],
  "hold-restored": [
    "Sortroom byl obnoven ze zálohy a tato zpráva mohla odejít až po jejím pořízení.",
    "Podívejte se do Odeslaných a pak ji schvalte, nebo zamítněte.",
  ],
} satisfies ProblemTexts;
