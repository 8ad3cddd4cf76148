import type { ProblemTexts } from "../messages.ts";

const ASK_ADMINISTRATOR = "Požádejte správce, aby jej přidal v Nastavení v části Webové požadavky.";
const ASK_THE_PERSON = "Požádejte člověka, aby to udělal v Sortroomu.";
const PICK_A_KEY = "Vyberte sloupec a hodnotu, kterou v něm hledat.";
const FIX_TEMPLATE = "Napište odpověď sami, nebo upravte šablonu.";

export default {
  "too-many-steps": ["Postup má více než {limit} kroků.", "Některé odeberte."],
  "no-steps": ["Postup zatím nemá žádné kroky.", "Přidejte první."],
  "unknown-start": ["Postup začíná krokem „{start}“, který neexistuje.", "Určete, kterým krokem má začít."],
  "unknown-kind": ["Krok „{step}“ je neznámého druhu „{kind}“.", "Použijte jeden z těchto: {known}."],
  "setting-missing": ["V kroku „{step}“ není vyplněno pole „{fieldCs}“.", "Vyplňte je."],
  "unknown-setting": [
    "Krok „{step}“ má neznámé nastavení „{key}“.",
    "Odeberte je, nebo použijte jedno z těchto: {known}.",
  ],
  "bad-setting": ["V kroku „{step}“ není pole „{fieldCs}“ v pořádku. {details}", "Opravte je."],
  "unknown-step": [
    "Krok „{step}“ vede na „{next}“, který neexistuje.",
    "Napojte jej na jiný krok, nebo v něm postup ukončete.",
  ],
  "endless-cycle": [
    "Krok „{step}“ vede bez přestávky zpět k sobě, takže by zpráva mohla kroužit donekonečna.",
    "Vložte do smyčky krok Počkat, nebo odeberte spojení, které vede zpět.",
  ],
  "unknown-variable": [
    "Krok „{step}“ používá hodnotu {name}, kterou žádný předchozí krok neposkytuje.",
    "Vyberte hodnotu ze seznamu, nebo přidejte krok, který ji zjistí.",
  ],
  "unknown-column": [
    "Krok „{step}“ hledá ve sloupci „{column}“, který tabulka „{table}“ nemá.",
    "Vyberte některý z jejích sloupců.",
  ],
  "public-table-needs-key": [
    "Tabulka „{table}“ nemá adresy zákazníků, a krok „{step}“ tak nepozná řádek odesílatele.",
    PICK_A_KEY,
  ],
  "ends-unanswered": [
    "Na cestě {wayCs} skončí zpráva od člověka bez odpovědi a nikdo ji nedostane.",
    "Přidejte tam odpověď nebo krok Předat člověku. Smí-li se uzavřít nepřečtená, přidejte krok Není třeba odpovídat.",
  ],
  "unreachable-step": ["Ke kroku „{step}“ se žádná zpráva nedostane.", "Napojte jej, nebo odeberte."],
  "model-missing": ["Krok „{step}“ potřebuje model, ale žádný není nastaven.", "Vyberte model v Nastavení."],
  "table-missing": [
    "Krok „{step}“ potřebuje tabulku „{table}“, která neexistuje nebo není sdílená se schránkami tohoto postupu, takže jeho zprávy dostane člověk.",
    "Nahrajte nebo sdílejte ji v části Tabulky, nebo vyberte jinou.",
  ],
  "secret-missing": [
    "Krok „{step}“ potřebuje tajný klíč „{secret}“, který pro {host} není uložen nebo není sdílený se schránkami tohoto postupu.",
    ASK_ADMINISTRATOR,
  ],
  "file-missing": ["Příloha „{name}“ kroku „{step}“ zde není uložena.", "Odeberte ji a přiložte znovu."],
  "model-text-waits": [
    "Krok „{step}“ je automatický, ale hodnotu {name} může dodat model. Pak krok počká na schválení.",
    "Chcete-li tomu předejít, použijte vyhledanou hodnotu, nebo v předchozím kroku vypněte dotaz na model.",
  ],
  "not-a-flow": [
    "Toto není soubor s postupem{place, select, none {} other {, nesedí položka „{place}“}}. {details}",
    "Postup má položky format, name, start a steps.",
  ],
  "not-json": ["Soubor s postupem nelze přečíst: {detailCs}.", "Opravte jej a uložte jako JSON v UTF-8."],
  "flow-shared": [
    "Tento postup patří schránce, ke které nemáte přístup.",
    "Obraťte se na správce, nebo pracujte s kopií.",
  ],
  "flow-in-use": ["Tento postup používá schránka {address}.", "Nejprve jí přiřaďte jiný."],
  "flow-draft-changed": ["Koncept se mezitím změnil (autor: {name}).", "Projděte si změny a zkuste to znovu."],
  "flow-version-changed": [
    "Mezitím byla zveřejněna verze {number}, a proto se nic nevrátilo.",
    "Projděte si verze znovu.",
  ],
  "flow-file-too-large": ["Soubor má více než 10 MB.", "Pošlete na něj raději odkaz."],
  "template-unreadable": ["{details}", "Opravte ji."],
  "no-trial-mail": [
    "Zatím tu není zpráva, na které by šlo postup vyzkoušet.",
    "Nějakou vložte, nebo importujte historii schránky.",
  ],
  "lookup-unpublished": ["Krok „{step}“ volá adresu, kterou žádný člověk nezveřejnil.", ASK_THE_PERSON],
  "say-needs-model": ["Úprava slovy potřebuje model, ale žádný není nastaven.", "Vyberte jej v Nastavení."],
  "say-failed": [
    "Úprava od modelu nebyla platná, a koncept se proto nezměnil.",
    "Řekněte to jinak, nebo po menších částech.",
  ],
  "import-running": ["Historie této schránky se už importuje.", "Počkejte, až import skončí."],
  "import-interrupted": ["Import byl přerušen.", "Spusťte jej znovu. Už uložené zprávy se nezdvojí."],
  "not-an-mbox": [
    "Soubor neobsahuje žádnou čitelnou zprávu.",
    "Exportujte schránku ve formátu mbox. Archiv zip nejprve rozbalte.",
  ],
  "sample-no-history": [
    "Ukázková schránka nemá server, ze kterého by šlo importovat.",
    "Připojte schránku, nebo nahrajte soubor mbox.",
  ],
  "no-model": [
    "Tento krok potřebuje model a žádný není nastaven.",
    "Napište odpověď sami, nebo zvolte model v Nastavení.",
  ],
  "no-lookups": [
    "Vyhledávání potřebuje tabulky a nastavení aplikace, které tento běh nemá.",
    "Vyzkoušejte postup v aplikaci.",
  ],
  "no-branch": ["Zpráva nesplňuje žádnou z podmínek.", "Napište odpověď sami, nebo zprávu uzavřete."],
  "cannot-compare": [
    "„{value}“ a „{wanted}“ nejsou jednoznačně dvě čísla ani dvě data, a nelze je tedy porovnat.",
    "Vyřiďte zprávu sami. Čísla pište jako 1234,5 a data jako 12. 3. 2026.",
  ],
  "missing-value": ["Šablona potřebuje hodnotu {name}, která u této zprávy chybí.", FIX_TEMPLATE],
  "template-failed": ["Šablonu se nepodařilo vyplnit: {reasonCs}.", FIX_TEMPLATE],
  "model-declined": ["Model odpověď nenapsal: {reason}", "Napište ji sami, nebo krok zopakujte s poznámkou."],
  "they-answered": ["Přišla odpověď.", "Napište odpověď sami, nebo zprávu uzavřete."],
} satisfies ProblemTexts;
