import type { ProblemTexts } from "../messages.ts";

const ASK_THE_PERSON = "Požádejte člověka, aby to udělal v Sortroomu.";

export default {
  "replay-spending": ["Nová volání při přehrání může povolit jen člověk.", ASK_THE_PERSON],
  "replay-under-way": ["Přehrávání tohoto postupu, které někdo spustil, ještě běží.", "Zkuste to, až skončí."],
  "replay-unasked": ["Žádná odpověď modelu není uložena.", "Povolte nová volání."],
  "replay-handed-over": ["Zpráva byla předána člověku.", "Podívejte se na její průběh."],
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
