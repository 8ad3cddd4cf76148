import type { ProblemTexts } from "../messages.ts";

export default {
  "document-too-large": ["Soubor {name} překračuje limit ({limit}).", "Rozdělte ho na menší soubory."],
  "document-unsupported": [
    "Soubor {name} není Markdown, text, HTML, Word (.docx) ani PDF.",
    "Uložte ho v jednom z těchto formátů.",
  ],
  "document-empty": ["Soubor {name} neobsahuje žádný text.", "Zkontrolujte, zda je to ten správný soubor."],
  "document-encoding": [
    "Soubor {name} není text v kódování {encoding}.",
    "Vyberte kódování, ve kterém je uložen, nebo ho uložte v UTF-8.",
  ],
  "document-scanned": [
    "Soubor {name} má stránky, ale žádný text. Nejspíš je to sken.",
    "Převeďte ho na text (OCR), nebo to podstatné napište do poznámky.",
  ],
  "document-encrypted": ["Soubor {name} je chráněn heslem.", "Uložte kopii bez hesla."],
  "document-broken": [
    "Soubor {name} je poškozený, zamčený, nebo neodpovídá své příponě.",
    "Stáhněte nebo exportujte ho znovu, bez hesla.",
  ],
  "document-too-complex": [
    "Čtení souboru {name} zabralo příliš času nebo paměti.",
    "Vytiskněte ho do nového PDF, nebo ho rozdělte na menší.",
  ],
  "knowledge-changed": ["Text „{name}“ mezitím někdo změnil.", "Otevřete ho znovu a změnu proveďte v aktuálním znění."],
  "too-many-knowledge-drafts": ["Na posouzení už čeká příliš mnoho návrhů.", "Přijměte nebo zahoďte je ve Znalostech."],
  "bad-case": [
    "Případy nelze načíst. {place}: {details}",
    "Případ má text, případně odesílatele a předmět, a aspoň jedno z polí kategorie, výsledek, obsahuje a neobsahuje.",
  ],
  "too-many-cases": ["Sada může mít nejvýše {most} případů a 20 MB.", "Použijte jen jejich vzorek."],
  "case-still-working": ["Tato zpráva se ještě zpracovává.", "Uložte ji, až běh skončí."],
  "case-without-run": [
    "Tuto zprávu nezpracoval žádný postup.",
    "Uložte zprávu, která postupem prošla, nebo nahrajte případy ze souboru.",
  ],
  "eval-running": ["Případy tohoto postupu už běží.", "Počkejte na konec běhu, nebo ho zastavte."],
  "no-cases": ["Tento postup nemá žádné případy.", "Uložte vyřízenou zprávu, nebo nahrajte soubor."],
} satisfies ProblemTexts;
