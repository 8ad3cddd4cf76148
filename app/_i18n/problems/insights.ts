import type { ProblemTexts } from "../messages.ts";

export default {
  "hold-demoted": ["Jeho šablona se už neodesílá sama.", "Přečtěte si jej a pak jej schvalte nebo upravte."],
  "promotion-needs-person": [
    "Automatické odesílání šablony může povolit jen přihlášený člověk.",
    "Udělejte to v Sortroomu, v části Přehledy.",
  ],
  "not-earned": [
    "Šablona se změnila, nebo její výsledky nedosahují stanovené hranice.",
    "Schvalujte její koncepty dál, dokud se povýšení znovu nenabídne.",
  ],
  "still-counting": ["Nejnovější pošta se ještě počítá, takže by soubor nebyl úplný.", "Zkuste to za minutu."],
  "proposal-decided": ["O tomto návrhu už někdo rozhodl.", "Načtěte seznam znovu."],
  "proposal-outdated": [
    "Návrh nebo postup se od chvíle, kdy jste jej viděli, změnil.",
    "Vyhledejte návrhy znovu a podívejte se na výsledek.",
  ],
} satisfies ProblemTexts;
