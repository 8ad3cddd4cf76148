import type { ProblemTexts } from "../messages.ts";

const WRITE_OR_CLOSE = "Napište odpověď sami, nebo konverzaci uzavřete.";
const READ_AND_APPROVE = "Přečtěte si koncept a pak ho schvalte nebo upravte.";
const OPEN_ELSEWHERE = "Otevřete ji v poštovním programu a tady ji pak uzavřete.";
const SEE_CONVERSATION = "Otevřete konverzaci a podívejte se, jak to s ní je.";

export default {
  "not-syncing": ["Schránka se přes pět minut nesynchronizovala.", "Zkontrolujte, že běží pracovní proces Sortroomu."],
  "mail-not-fetched": ["Tato zpráva je větší než {megabytes} MB, a proto se nestáhla.", OPEN_ELSEWHERE],
  "mail-not-parsed": ["Tuto zprávu se nepodařilo přečíst.", OPEN_ELSEWHERE],
  "still-unanswered": [
    "Poslední zpráva odpověď nepotřebuje, ale jedna dřívější je stále bez odpovědi.",
    WRITE_OR_CLOSE,
  ],
  "partly-answered": ["Někdo z jiného programu odpověděl na dřívější zprávu, ale ne na poslední.", WRITE_OR_CLOSE],
  "no-flow": [
    "Tato schránka nemá zveřejněný postup.",
    "Vyberte postup v nastavení schránky a zpracuje i tuto zprávu. Nebo napište odpověď sami.",
  ],
  "no-category": ["Zpráva nepatří do žádné z kategorií.", "Vyberte kategorii, nebo napište odpověď sami."],
  "flow-note": ["{note}", WRITE_OR_CLOSE],
  "flow-hands-over": ["Postup předává tuto zprávu člověku.", WRITE_OR_CLOSE],
  "step-failed": ["Krok „{step}“ selhal: {cause}", "Spusťte ho znovu, nebo napište odpověď sami."],
  "ran-too-long": ["Běh prošel příliš mnoha kroky a neskončil.", "Vyřiďte zprávu sami a hledejte v postupu smyčku."],
  "sender-no-model": ["Pošta tohoto odesílatele se modelu nikdy neukazuje.", "Napište odpověď sami."],
  "template-repeated": ["Tato šablona už v konverzaci jednou odešla.", "Další odpověď napište sami."],
  bounced: ["Zpráva pro {recipient} se vrátila: {reason}", "Spojte se s nimi jinak a pak konverzaci uzavřete."],
  "run-replaced": ["Konverzace od tohoto běhu pokročila.", "Otevřete ji znovu."],
  "run-moved-on": ["Tento běh už na rozhodnutí nečeká.", SEE_CONVERSATION],
  "already-answered": ["Odpověď na tuto zprávu už odešla.", "Další zprávu napište sami."],
  "stale-new-mail": ["Po vzniku konceptu přišla další zpráva.", "Odpovězte na tu novější."],
  "stale-answered": ["Někdo odpověděl z jiného poštovního programu.", "Nic dalšího není potřeba."],
  "stale-blocked": [
    "Odesílatel byl zablokován.",
    "Chcete-li přece odpovědět, odblokujte ho v Nastavení, v části Odesílatelé.",
  ],
  "stopped-by-block": [
    "Postup se zastavil, když byl odesílatel zablokován.",
    "Spusťte ho znovu, nebo napište odpověď sami.",
  ],
  "maybe-a-copy": [
    "Téměř stejná zpráva už přišla, sem nebo do jiné vaší schránky.",
    "Pokud v ní není nic nového, uzavřete ji. Jinak napište odpověď sami.",
  ],
  "joined-thread": [
    "Zpráva navazuje na konverzaci s někým jiným.",
    "Přečtěte si obě a pak napište odpověď sami, nebo konverzaci uzavřete.",
  ],
  "colleague-forward": ["Kolega přeposlal zprávu od někoho jiného.", "Odpovězte jejímu autorovi, nebo kolegovi."],
  "step-gone": [
    "Konverzace čekala v kroku, který ve zveřejněném postupu už není.",
    "Napište další zprávu sami, nebo konverzaci uzavřete.",
  ],
  "spam-no-model": [
    "Poštovní server zprávu označil jako spam, a tak ji nedostal model.",
    "Uzavřete ji, nebo odesílatele zablokujte. Pokud spam není, zpracujte ji znovu.",
  ],
  "sender-capped": [
    "Model od tohoto odesílatele za den dostal už {most} zpráv, a tak tuto nedostal.",
    "Zpracujte ji znovu, nebo odesílatele zablokujte. Jde-li o váš kontaktní formulář, uveďte ho v nastavení schránky.",
  ],
  "hold-spam": ["Poštovní server zprávu označil jako spam.", READ_AND_APPROVE],
  "hold-written-since": [
    "Mezitím od nich přišla zpráva v jiné konverzaci.",
    "Přečtěte si ji a pak koncept schvalte, nebo zamítněte.",
  ],
  "hold-rolled-back": [
    "Koncept pochází z verze postupu, která byla vrácena zpět.",
    "Zpracujte zprávu znovu zveřejněnou verzí, nebo ho schvalte tak, jak je.",
  ],
  "call-restored": [
    "Sortroom byl obnoven ze zálohy a toto volání mohlo proběhnout až po jejím pořízení.",
    "Než ho schválíte, ověřte to v daném systému.",
  ],
  "stale-closed": ["Konverzace byla uzavřena.", "Chcete-li odpovědět, znovu ji otevřete."],
  "stale-redone": ["Postup proběhl znovu.", "Podívejte se na novější koncept."],
  "hold-model-text": ["Obsahuje text, který napsal model.", READ_AND_APPROVE],
  "hold-own-mail": ["Zpráva je naše vlastní, takže by mohla vzniknout smyčka.", READ_AND_APPROVE],
  "hold-reply-to": ["Odpověď by šla na jinou adresu, než ze které zpráva přišla.", READ_AND_APPROVE],
  "hold-no-reply": ["Odpověď by šla na adresu, kterou nikdo nečte, a ne tomu, kdo psal.", READ_AND_APPROVE],
  "hold-dmarc": ["Adresa odesílatele může být podvržená: neprošla kontrolou DMARC.", READ_AND_APPROVE],
  "hold-echo": ["Opakuje dlouhou hodnotu nebo odkaz ze zprávy.", READ_AND_APPROVE],
  "hold-several": [
    "Na tuto odpověď čeká více zpráv.",
    "Zkontrolujte, že odpovídá na všechny, a pak ji schvalte nebo upravte.",
  ],
  "hold-address-cap": ["Tento odesílatel dosáhl denního limitu automatických zpráv ({cap}).", READ_AND_APPROVE],
  "hold-hourly-cap": ["Schránka dosáhla hodinového limitu automatických zpráv ({cap}).", READ_AND_APPROVE],
  "hold-mirror": [
    "Kopii ve složce Koncepty někdo změnil, odeslal nebo smazal v jiném programu.",
    "Ověřte, že tam nikdo neodpovídá, a pak koncept znovu schvalte.",
  ],
} satisfies ProblemTexts;
