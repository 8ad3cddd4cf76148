import type { ProblemTexts } from "../messages.ts";

export default {
  unexpected: [
    "V Sortroomu se něco pokazilo.",
    "Zkuste to znovu. Pokud se to opakuje, spusťte `sortroom doctor` a podívejte se do logu.",
  ],
  "signed-out": ["Nejste přihlášeni.", "Přihlaste se."],
  "foreign-origin": [
    "Požadavek přišel ze stránky jiného webu.",
    "Otevřete Sortroom na {url}, nebo nastavte SORTROOM_URL na adresu, kterou používáte.",
  ],
  "request-too-large": ["Požadavek je větší než {limit}.", "Pošlete toho najednou méně."],
  "request-too-deep": [
    "JSON je příliš hluboko vnořený, nebo má příliš mnoho hodnot.",
    "Pošlete jednodušší, nebo toho najednou méně.",
  ],
  "too-many-requests": ["Z vaší adresy přišlo příliš mnoho požadavků.", "Zkuste to znovu za minutu."],
  "unknown-route": ["Server tuto adresu nezná.", "Načtěte stránku znovu."],
  "bad-link": [
    "Odkaz byl už použit, vypršel, nebo není úplný.",
    "Máte-li účet, přihlaste se. Jinak požádejte správce o nový odkaz.",
  ],
  "incomplete-account": ["Účet potřebuje jméno a platnou e-mailovou adresu.", "Vyplňte obojí."],
  "password-length": ["Heslo musí mít {least} až {most} znaků.", "Dobře poslouží několik nesouvisejících slov."],
  "wrong-sign-in": ["Adresa nebo heslo nesouhlasí.", "Zkontrolujte obojí a zkuste to znovu."],
  "wrong-password": ["Tohle není vaše současné heslo.", "Zadejte ho znovu."],
  "code-used": ["Tento kód už byl použit.", "Počkejte, až aplikace ukáže další."],
  "wrong-code": [
    "Kód nesouhlasí nebo už neplatí.",
    "Zadejte ten, který aplikace ukazuje teď, nebo nepoužitý záložní kód.",
  ],
  "code-unchecked": [
    "Kód nešlo ověřit, nejspíš proto, že se změnil SORTROOM_SECRET.",
    "Vraťte původní hodnotu, nebo spusťte `sortroom recover ADRESA --two-factor`.",
  ],
  "sign-in-ended": ["Toto přihlášení skončilo.", "Přihlaste se znovu."],
  "sign-in-request-refused": ["Požadavek byl odmítnut ({reason}).", "Načtěte stránku a zkuste to znovu."],
  "too-many-attempts": [
    "Neúspěšných pokusů bylo příliš mnoho.",
    "Zkuste to znovu za {minutes, plural, one {minutu} few {# minuty} other {# minut}}.",
  ],
  "account-exists": ["{email} už účet má.", "Přístup mu změníte nebo heslo obnovíte v seznamu."],
  "last-administrator": ["Toto je jediný správce.", "Nejprve udělejte správcem někoho dalšího."],
  "beyond-own-rights": ["Předali byste oprávnění „{scope}“, které sami nemáte.", "Požádejte správce."],
} satisfies ProblemTexts;
