import type { ProblemTexts } from "../messages.ts";

const WRITE_IT = "Napište odpověď sami.";
const ASK_ADMINISTRATOR = "Požádejte správce, aby jej přidal v Nastavení v části Webové požadavky.";
const ASK_THE_PERSON = "Požádejte člověka, aby to udělal v Sortroomu.";
const PICK_A_KEY = "Vyberte sloupec a hodnotu, kterou v něm hledat.";
const FIX_TEMPLATE = "Napište odpověď sami, nebo upravte šablonu.";
const CHECK_SERVER = "Zkontrolujte adresu a zda server běží.";

const inTheEditor = {
  "too-many-steps": ["Postup má více než {limit} kroků.", "Některé odeberte."],
  "no-steps": ["Postup zatím nemá žádné kroky.", "Přidejte první."],
  "unknown-start": ["Postup začíná krokem „{start}“, který neexistuje.", "Určete, kterým krokem má začít."],
  "unknown-kind": ["Krok „{step}“ je neznámého druhu „{kind}“.", "Použijte jeden z těchto: {known}."],
  "setting-missing": ["V kroku „{step}“ není vyplněno pole „{fieldCs}“.", "Vyplňte je."],
  "unknown-setting": [
    "Krok „{step}“ má neznámé nastavení „{key}“.",
    "Odeberte je, nebo použijte jedno z těchto: {known}.",
  ],
  "bad-setting": ["V kroku „{step}“ není pole „{fieldCs}“ v pořádku. {detailCs}.", "Opravte je."],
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
  "unreachable-step": ["Ke kroku „{step}“ se žádná zpráva nedostane.", "Napojte jej, nebo odeberte."],
  "model-missing": ["Krok „{step}“ potřebuje model, ale žádný není nastaven.", "Vyberte model v Nastavení."],
  "table-missing": [
    "Krok „{step}“ potřebuje tabulku „{table}“, která neexistuje, takže jeho zprávy dostane člověk.",
    "Nahrajte ji v části Tabulky, nebo vyberte jinou.",
  ],
  "secret-missing": ["Krok „{step}“ potřebuje tajný klíč „{secret}“, který pro {host} není uložen.", ASK_ADMINISTRATOR],
  "file-missing": ["Příloha kroku „{step}“ zde není uložena.", "Odeberte ji a přiložte znovu."],
  "model-text-waits": [
    "Krok „{step}“ je automatický, ale hodnotu {name} může dodat model. Pak krok počká na schválení.",
    "Chcete-li tomu předejít, použijte vyhledanou hodnotu, nebo v předchozím kroku vypněte dotaz na model.",
  ],
  "not-a-flow": ["Toto není soubor s postupem: {detail}.", "Postup má položky format, name, start a steps."],
  "not-json": ["Soubor s postupem nelze přečíst: {detail}.", "Opravte jej a uložte jako JSON v UTF-8."],
  "flow-shared": [
    "Tento postup slouží i schránce, ke které nemáte přístup.",
    "Obraťte se na správce, nebo pracujte s kopií.",
  ],
  "flow-in-use": ["Tento postup používá schránka {address}.", "Nejprve jí přiřaďte jiný."],
  "flow-draft-changed": ["Koncept se mezitím změnil (autor: {name}).", "Projděte si změny a zkuste to znovu."],
  "flow-file-too-large": ["Soubor má více než 10 MB.", "Pošlete na něj raději odkaz."],
  "template-unreadable": ["Šablonu nelze přečíst ({detail}).", "Opravte ji."],
  "no-trial-mail": [
    "Zatím tu není zpráva, na které by šlo postup vyzkoušet.",
    "Nějakou vložte, nebo importujte historii schránky.",
  ],
  "lookup-unpublished": ["Krok „{step}“ volá adresu, kterou žádný člověk nezveřejnil.", ASK_THE_PERSON],
  "replay-spending": ["Nová volání při přehrání může povolit jen člověk.", ASK_THE_PERSON],
  "say-needs-model": ["Úprava slovy potřebuje model, ale žádný není nastaven.", "Vyberte jej v Nastavení."],
  "say-failed": [
    "Úprava od modelu nebyla platná, a koncept se proto nezměnil. {detail}",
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
  "replay-under-way": ["Přehrávání tohoto postupu, které někdo spustil, ještě běží.", "Zkuste to, až skončí."],
  "replay-unasked": ["Žádná odpověď modelu není uložena.", "Povolte nová volání."],
  "replay-handed-over": ["Zpráva byla předána člověku.", "Podívejte se na její průběh."],
} satisfies ProblemTexts;

const inRuns = {
  "no-branch": ["Zpráva nesplňuje žádnou z podmínek.", "Napište odpověď sami, nebo zprávu uzavřete."],
  "cannot-compare": [
    "„{value}“ a „{wanted}“ nejsou jednoznačně dvě čísla ani dvě data, a nelze je tedy porovnat.",
    "Vyřiďte zprávu sami. Čísla pište jako 1234,5 a data jako 12. 3. 2026.",
  ],
  "value-not-found": ["Hodnota, kterou postup potřebuje, ve zprávě není, nebo je jich tam více.", WRITE_IT],
  "row-not-found": [
    "Vyhledávání nenašlo nic, co by patřilo tomuto odesílateli.",
    "Ověřte, zda neobjednával z jiné adresy, a napište odpověď sami.",
  ],
  "several-values": [
    "Vyhledávání našlo více řádků, které se liší v hodnotě {name}.",
    "Zjistěte, o který jde, a napište odpověď sami.",
  ],
  "key-not-in-mail": ["Model uvedl pro {name} hodnotu, která ve zprávě není, a proto se nic nevyhledalo.", WRITE_IT],
  "missing-value": ["Šablona potřebuje hodnotu {name}, která u této zprávy chybí.", FIX_TEMPLATE],
  "template-failed": ["Šablonu se nepodařilo vyplnit: {reason}.", FIX_TEMPLATE],
  "model-declined": ["Model odpověď nenapsal: {reason}", "Napište ji sami, nebo krok zopakujte s poznámkou."],
  "they-answered": ["Přišla odpověď.", "Napište odpověď sami, nebo zprávu uzavřete."],
} satisfies ProblemTexts;

const ofTables = {
  "table-encoding": [
    "Soubor není text v kódování {encoding}.",
    "Vyberte kódování, ve kterém je náhled čitelný. Český Excel obvykle ukládá windows-1250.",
  ],
  "table-not-a-table": [
    "Tuto tabulku nelze přečíst: může jít o webovou stránku, starý soubor .xls, nebo je poškozená či zamčená heslem.",
    "Uložte ji jako CSV nebo .xlsx, případně použijte adresu, která stahuje přímo soubor.",
  ],
  "table-too-large": ["Tabulka překračuje limit ({limit}).", "Vynechte staré řádky nebo nepoužívané sloupce."],
  "table-empty": ["Tabulka nemá pod záhlavím žádné řádky.", "Ověřte, že jde o správný soubor a list."],
  "table-no-header": ["Žádný řádek nevypadá jako názvy sloupců.", "Přidejte záhlaví, nebo určete, na kterém řádku je."],
  "table-quotes": [
    "Na řádku {row} není správně uzavřená uvozovka.",
    "Opravte ji, nebo soubor znovu uložte z tabulkového programu.",
  ],
  "table-row-too-wide": [
    "Řádek {row} má více buněk ({cells}), než má záhlaví sloupců ({columns}).",
    "Hodnoty s oddělovačem dejte do uvozovek, nebo pojmenujte všechny sloupce.",
  ],
  "table-no-sheet": ["Soubor nemá list „{sheet}“.", "Vyberte jeden z těchto: {sheets}."],
  "table-no-column": ["Tabulka „{table}“ nemá sloupec „{column}“.", "Vraťte jej zpět, nebo vyberte jiný."],
  "table-no-addresses": [
    "Sloupec „{column}“ neobsahuje žádnou e-mailovou adresu.",
    "Vyberte sloupec s adresami zákazníků.",
  ],
  "table-name-taken": ["Tabulka s názvem „{table}“ už existuje.", "Zvolte jiný název, nebo nahraďte její řádky."],
  "table-changed": ["Tabulka se mezitím změnila nebo byla smazána.", "Prohlédněte si ji a zkuste to znovu."],
  "table-address-lost": ["Adresa tabulky byla uložena s jiným SORTROOM_SECRET.", "Zadejte ji znovu."],
  "no-such-table": ["Tabulka „{table}“ neexistuje.", "Nahrajte ji v části Tabulky."],
  "table-needs-key": ["Tabulka „{table}“ je veřejná, a nemá tedy řádek, který by patřil odesílateli.", PICK_A_KEY],
  "too-many-rows": ["Vyhovuje více než {limit} řádků.", "Hledejte podle sloupce, který je rozliší."],
} satisfies ProblemTexts;

const ofServers = {
  "answer-not-json": ["Server {host} neodpověděl v JSON.", "Zkontrolujte adresu ve vyhledávání."],
  "answer-names-nobody": [
    "Odpověď serveru {host} nemá pole „{field}“, a není tak jasné, komu patří.",
    "Ve vyhledávání určete pole s adresou zákazníka, nebo odpověď prohlaste za veřejnou.",
  ],
  "private-address": [
    "Server {host} je v soukromé síti, a proto nebyl osloven.",
    "Jde-li o váš systém, může jej správce povolit v Nastavení v části Webové požadavky.",
  ],
  "bad-url": [
    "Tuto adresu nemůže Sortroom zavolat.",
    "Zadejte adresu začínající https:// a hesla uložte jako tajný klíč.",
  ],
  "answer-too-large": ["Odpověď serveru {host} překračuje limit {limit}.", "Vyžádejte si méně dat."],
  "bad-redirect": [
    "Server {host} přesměrovává příliš často nebo na méně bezpečnou adresu.",
    "Použijte adresu, na které přesměrování končí.",
  ],
  "host-failing": ["Server {host} odpověděl stavem {status}.", "Ověřte, že funguje, a zkuste to znovu."],
  "host-refused": ["Server {host} odpověděl stavem {status}.", "Zkontrolujte adresu a tajný klíč."],
  "host-slow": ["Server {host} neodpověděl včas.", CHECK_SERVER],
  "host-unreachable": ["Server {host} není dostupný ({reason}).", CHECK_SERVER],
  "secret-unencrypted": [
    "Tajný klíč „{secret}“ se přes nešifrované http neposílá.",
    "Použijte adresu začínající https://.",
  ],
  "no-such-secret": ["Pro {host} není uložen tajný klíč „{secret}“.", ASK_ADMINISTRATOR],
} satisfies ProblemTexts;

export default { ...inTheEditor, ...inRuns, ...ofTables, ...ofServers };
