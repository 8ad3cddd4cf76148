import type { Phrase } from "./step.ts";

/** What can be wrong with a setting, beyond being empty. The English is the schema's own message. */
export const FAULTS = {
  keyword: { en: "A keyword needs a letter or a digit", cs: "Klíčové slovo musí obsahovat písmeno nebo číslici" },
  noCategory: { en: "Add at least one category", cs: "Přidejte alespoň jednu kategorii" },
  noValue: { en: "Add at least one value", cs: "Přidejte alespoň jednu hodnotu" },
  name: {
    en: "Use letters, digits and underscores, as in order_number",
    cs: "Použijte písmena, číslice a podtržítka, například cislo_objednavky",
  },
  nameTaken: { en: "That name is taken; choose another", cs: "Tento název je obsazený, zvolte jiný" },
  language: {
    en: "Name a language by two small letters, such as cs",
    cs: "Jazyk označte dvěma malými písmeny, například cs",
  },
  address: { en: "Write one e-mail address, with no variables", cs: "Zadejte jednu e-mailovou adresu bez proměnných" },
  plainLine: {
    en: "Use plain text on one line, with no backslash at its start",
    cs: "Použijte prostý text na jednom řádku, bez zpětného lomítka na začátku",
  },
  url: {
    en: "Write an address that starts with https://, and keep passwords in a secret",
    cs: "Zadejte adresu začínající https:// a hesla uložte jako tajný klíč",
  },
  fixedUrl: { en: "This address cannot hold variables", cs: "Tato adresa nesmí obsahovat proměnné" },
  fixedHost: { en: "The server's name cannot be a variable", cs: "Název serveru nesmí být proměnná" },
  plainVariables: {
    en: "Use plain variables here, such as {{ order_number }}",
    cs: "Použijte jen prosté proměnné, například {{ cislo_objednavky }}",
  },
  largePattern: {
    en: "The pattern is too large; use smaller repeat counts",
    cs: "Vzor je příliš velký, zmenšete počty opakování",
  },
  pattern: { en: "The pattern cannot be read here", cs: "Vzor nelze přečíst v tomto místě" },
  template: { en: "The template cannot be read here", cs: "Šablonu nelze přečíst v tomto místě" },
  unclosed: { en: "The template does not close", cs: "V šabloně chybí ukončení pro" },
  unknownInTemplate: { en: "Templates have no tag or filter named", cs: "Šablony neznají značku ani filtr s názvem" },
  test: {
    en: "This test does not suit that field. Use one of",
    cs: "Toto porovnání se k poli nehodí. Použijte jedno z těchto",
  },
} satisfies Record<string, Phrase>;

/** What follows a colon is quoted from the setting, and stays as it is. */
export function faultInCzech(message: string): string | undefined {
  const fault = Object.values(FAULTS).find(({ en }) => message.startsWith(en));
  return fault && fault.cs + message.slice(fault.en.length);
}
