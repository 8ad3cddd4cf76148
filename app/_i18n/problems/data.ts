import type { ProblemTexts } from "../messages.ts";

const RESTORE = "Zastavte Sortroom a spusťte `sortroom doctor`, který řekne, kterou zálohu obnovit.";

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
  "database-damaged": ["Databáze je poškozená.", RESTORE],
  "database-lost": ["Databáze chybí nebo je prázdná, ačkoli v její datové složce instalace byla.", RESTORE],
  "database-foreign": ["Soubor sortroom.db není databáze Sortroomu.", RESTORE],
  "database-read-only": [
    "Do databáze nelze zapisovat.",
    "Zkontrolujte vlastníka a práva datové složky i všech souborů sortroom.db v ní a ověřte, že disk není jen pro čtení. K PostgreSQL se připojte na primární server jako uživatel s právem zápisu.",
  ],
  "database-locked": [
    "Databázi zamkl jiný program.",
    "Zavřete vše ostatní, co má sortroom.db otevřený, například prohlížeč databází.",
  ],
  "disk-full": [
    "Disk s databází je plný, takže nelze nic uložit.",
    "Uvolněte na něm místo. Nová pošta je zatím v bezpečí na poštovním serveru.",
  ],
  "disk-failing": [
    "Disk odmítl databázi číst nebo do ní zapsat.",
    "Ověřte, že je na něm místo, a hledejte chyby disku v systémovém protokolu.",
  ],
  "address-not-found": [
    "O adrese {address} není nic uloženo.",
    "Zkontrolujte překlepy, nebo v poště vyhledejte jméno a zjistěte, z jaké adresy dotyčný psal.",
  ],
  "already-erased": [
    "Adresa {address} byla vymazána {day} a od té doby o ní nic nepřibylo.",
    "Nic dalšího není potřeba.",
  ],
  "erase-own-address": [
    "Adresa {address} patří ke schránce {mailbox}, takže by s ní zmizela i pošta zákazníků.",
    "Zadejte adresu zákazníka. Chcete-li smazat poštu celé schránky, odeberte schránku.",
  ],
  "erase-while-sending": [
    "Právě se odesílá zpráva, ve které tato adresa je.",
    "Zkuste to za chvíli. Nic se nevymazalo.",
  ],
  "hold-erased": [
    "V této zprávě byla adresa, která byla mezitím vymazána, takže se její text změnil.",
    "Přečtěte si ji znovu a pak ji schvalte, nebo upravte.",
  ],
  "recipient-erased": [
    "Zpráva se měla přeposlat na adresu, která byla mezitím vymazána, a proto neodešla.",
    "Odpovězte sami, nebo ji předejte někomu jinému.",
  ],
  "backup-not-written": [
    "Zálohu {path} se nepodařilo zapsat: {reason}.",
    "Ověřte, že do její složky lze zapisovat a je v ní místo.",
  ],
  "hold-restored": [
    "Sortroom byl obnoven ze zálohy a tato zpráva mohla odejít až po jejím pořízení.",
    "Podívejte se do Odeslaných a pak ji schvalte, nebo zamítněte.",
  ],
} satisfies ProblemTexts;
