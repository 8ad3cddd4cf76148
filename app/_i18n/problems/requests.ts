import type { ProblemTexts } from "../messages.ts";

export default {
  "sortroom-unreachable": ["Sortroom neodpovídá.", "Zkontrolujte připojení a to, že Sortroom běží, a zkuste to znovu."],
  "page-fault": ["Na stránce došlo k chybě ({details}).", "Načtěte ji znovu a zkuste to ještě jednou."],
  "not-found": [
    "Tato položka neexistuje, nebo k ní nemáte přístup.",
    "Načtěte seznam znovu a vyberte ji ještě jednou.",
  ],
  "unknown-operation": ["Taková operace neexistuje.", "Načtěte stránku znovu."],
  "bad-input": ["{details}", "Opravte zadání a zkuste to znovu."],
  "not-allowed": ["K tomu je potřeba oprávnění „{scope}“, které vaše role nemá.", "Obraťte se na správce."],
} satisfies ProblemTexts;
