import type { ProblemTexts } from "../messages.ts";

const WRITE_IT = "Napište odpověď sami.";
const ASK_ADMINISTRATOR = "Požádejte správce, aby jej přidal v Nastavení v části Webové požadavky.";
const PICK_A_KEY = "Vyberte sloupec a hodnotu, kterou v něm hledat.";
const CHECK_SERVER = "Zkontrolujte adresu a zda server běží.";

export default {
  "value-not-found": ["Hodnota, kterou postup potřebuje, ve zprávě není, nebo je jich tam více.", WRITE_IT],
  "several-orders": [
    "Zpráva se zřejmě týká více objednávek: {orders}.",
    "Napište odpověď, která pokryje každou z nich.",
  ],
  "not-shared": [
    "„{name}“ se s touto schránkou nesdílí.",
    "Požádejte správce, aby schránku přidal k těm, kterým slouží.",
  ],
  "shared-with-others": ["K tomu potřebujete přístup ke všem schránkám, kterým to slouží.", "Požádejte správce."],
  "choose-mailboxes": ["Není určeno, pro které schránky to je.", "Vyberte z těchto: {addresses}."],
  "used-by-flow": [
    "Tím by {count, plural, one {přestal fungovat zveřejněný postup} other {přestaly fungovat zveřejněné postupy}} {flows}.",
    "Nic se nezměnilo. Nejdřív zveřejněte verzi, jejíž kroky to nepotřebují.",
  ],
  "used-by-waiting-mail": [
    "Tím by uvázla pošta, která ještě čeká na starší verzi postupu {flows}.",
    "Nic se nezměnilo. Nejdřív tu poštu vyřiďte, nebo ji spusťte znovu na zveřejněné verzi.",
  ],
  "used-by-table": [
    "S tímto tajným klíčem se obnovuje tabulka „{table}“.",
    "Nic se nezměnilo. Nejdřív jí dejte jiný klíč, nebo ji smažte.",
  ],
  "row-not-found": [
    "Vyhledávání nenašlo nic, co by patřilo tomuto odesílateli.",
    "Ověřte, zda neobjednával z jiné adresy, a napište odpověď sami.",
  ],
  "several-values": [
    "Vyhledávání našlo více řádků, které se liší v hodnotě {name}.",
    "Zjistěte, o který jde, a napište odpověď sami.",
  ],
  "key-not-in-mail": ["Model uvedl pro {name} hodnotu, která ve zprávě není, a proto se nic nevyhledalo.", WRITE_IT],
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
