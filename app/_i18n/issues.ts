import { createTranslator } from "next-intl";
import { faultInCzech } from "#engine/steps/faults.ts";
import type { Problem } from "#platform/base/errors.ts";
import { type Issue, type IssueCode, sentencesOf, sentencesWithPaths } from "#platform/base/issues.ts";
import type { Locale } from "./locale.ts";
import { inCzech } from "./problems/index.ts";

const CHARACTERS = "{limit, plural, one {# znak} few {# znaky} other {# znaků}}";

const WORDING: Record<IssueCode, string> = {
  required: "Vyplňte toto pole.",
  "too-short": `Použijte alespoň ${CHARACTERS}.`,
  "too-long": `Použijte nejvýše ${CHARACTERS}.`,
  "too-few": "Uveďte alespoň {limit}.",
  "too-many": "Uveďte nejvýše {limit}.",
  "too-low": "Zadejte {limit} nebo více.",
  "too-high": "Zadejte {limit} nebo méně.",
  "not-above": "Zadejte více než {limit}.",
  "not-below": "Zadejte méně než {limit}.",
  "not-in-steps": "Zadejte číslo v krocích po {step}.",
  "not-text": "Zadejte text.",
  "not-number": "Zadejte číslo.",
  "not-whole": "Zadejte celé číslo.",
  "not-boolean": "Zadejte true, nebo false.",
  "not-list": "Zadejte seznam.",
  "not-object": "Zadejte objekt s pojmenovanými hodnotami.",
  "not-offered": "Vyberte jednu z těchto možností: {options}.",
  "not-email": "Zadejte jednu e-mailovou adresu, například jmeno@example.org.",
  "not-url": "Zadejte celou webovou adresu, například https://example.org.",
  "not-time": "Zadejte čas, například 09:00.",
  "not-date": "Zadejte celé datum.",
  "unknown-keys": "Toto sem nepatří: {keys}.",
  unfit: "V tomto tvaru to tu nelze použít.",
};

/** The sentences that operations' schemas bring of their own. Those of steps are in lib/engine/steps/faults.ts. */
const OWN_WORDS = new Map([
  ["A key has no spaces or accents.", "Klíč neobsahuje mezery ani diakritiku."],
  ["A name needs a letter or a digit.", "Název musí obsahovat písmeno nebo číslici."],
  ["A phrase needs a letter or a digit.", "Fráze musí obsahovat písmeno nebo číslici."],
  ["A token has only plain letters, digits and signs.", "Token tvoří jen písmena bez diakritiky, číslice a značky."],
  ["A token is one line with no accents; copy it again.", "Token je jeden řádek bez diakritiky. Zkopírujte ho znovu."],
  [
    "Either name the addressColumn, or declare the table public.",
    "Vyberte sloupec s adresou, nebo tabulku zveřejněte.",
  ],
  ["Give a whole number.", "Zadejte celé číslo."],
  ["Give one e-mail address.", "Zadejte jednu e-mailovou adresu."],
  ["Give the revision that you read.", "Uveďte revizi, ze které vycházíte."],
  ["INBOX, Sent and Drafts must be three different folders.", "INBOX, Odeslané a Koncepty musí být tři různé složky."],
  [
    "It expects nothing: give a category, an outcome, or words for the reply.",
    "Případ nic neočekává. Zadejte kategorii, výsledek nebo slova odpovědi.",
  ],
  ["Name a time zone such as Europe/Prague.", "Zadejte časové pásmo, například Europe/Prague."],
  ["Name the header that carries the secret.", "Zadejte hlavičku, ve které se tajný klíč posílá."],
  ["The flow is over 2 MB, or nested too deeply.", "Postup má přes 2 MB, nebo je příliš hluboko vnořený."],
  ["Use https for a server on the internet.", "Pro server na internetu použijte https."],
  [
    "Use up to 24 letters, digits and dashes, as in shop.",
    "Použijte nejvýše 24 písmen bez diakritiky, číslic a pomlček, například obchod.",
  ],
  ["Write a header's name, such as X-Api-Key.", "Zadejte název hlavičky, například X-Api-Key."],
  [
    "Write a host such as erp.example.com, or 192.168.1.20:8080.",
    "Zadejte server, například erp.example.com nebo 192.168.1.20:8080.",
  ],
  ["Write a time such as 09:00.", "Zadejte čas, například 09:00."],
  ["Write it as name:password.", "Zadejte ho ve tvaru jméno:heslo."],
  ["Write it on one line.", "Napište to na jeden řádek."],
  [
    "Write one e-mail address, such as help@example.org.",
    "Zadejte jednu e-mailovou adresu, například pomoc@example.org.",
  ],
  ["Write only the server's name, such as imap.example.org.", "Zadejte jen název serveru, například imap.example.org."],
  ["Write only the server's name, such as mx.example.org.", "Zadejte jen název serveru, například mx.example.org."],
  ["Write some text.", "Napište nějaký text."],
  ["Write the name on one line, as plain text.", "Napište název na jeden řádek, jako prostý text."],
]);

export function issueIn(locale: Locale, issue: Issue): Issue {
  const { code, message, values } = issue;
  if (locale === "en") return issue;
  if (code === "own-words") return { ...issue, message: OWN_WORDS.get(message) ?? faultInCzech(message) ?? message };
  return { ...issue, message: createTranslator({ locale, messages: WORDING })(code, values) };
}

/** A problem as a page shows it. Its Czech text can give its issues as `{details}`, or as `{byPath}` with their paths. */
export function problemIn(locale: Locale, problem: Problem): Problem {
  const issues = problem.issues?.map((issue) => issueIn(locale, issue));
  if (!issues) return locale === "cs" ? inCzech(problem) : problem;
  const details = sentencesOf(issues);
  if (locale === "cs")
    return inCzech({ ...problem, issues, values: { ...problem.values, details, byPath: sentencesWithPaths(issues) } });
  return problem.code === "bad-input" ? { ...problem, message: details } : problem;
}
