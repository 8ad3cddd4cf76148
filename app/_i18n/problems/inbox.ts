import type { ProblemTexts } from "../messages.ts";

const WRITE_OR_CLOSE = "Napište odpověď sami, nebo konverzaci uzavřete.";
const READ_AND_APPROVE = "Přečtěte si koncept a pak ho schvalte nebo upravte.";
const OPEN_ELSEWHERE = "Otevřete ji v poštovním programu a tady ji pak uzavřete.";
const LOOK_IN_SENT =
  "Podívejte se do odeslané pošty nebo se zeptejte příjemce. Pak zprávu označte jako odeslanou, nebo ji pošlete znovu.";
const SEE_CONVERSATION = "Otevřete konverzaci a podívejte se, jak to s ní je.";

export default {
  "sortroom-unreachable": ["Sortroom neodpovídá.", "Zkontrolujte připojení a to, že Sortroom běží, a zkuste to znovu."],
  "page-fault": ["Na stránce došlo k chybě ({details}).", "Načtěte ji znovu a zkuste to ještě jednou."],
  "not-found": [
    "Tato položka neexistuje, nebo k ní nemáte přístup.",
    "Načtěte seznam znovu a vyberte ji ještě jednou.",
  ],
  "unknown-operation": ["Taková operace neexistuje.", "Načtěte stránku znovu."],
  "bad-input": ["Zadání není v pořádku: {details}.", "Opravte ho a zkuste to znovu."],
  "not-allowed": ["K tomu je potřeba oprávnění „{scope}“, které vaše role nemá.", "Obraťte se na správce."],
  "not-syncing": ["Schránka se přes pět minut nesynchronizovala.", "Zkontrolujte, že běží pracovní proces Sortroomu."],

  "mail-not-fetched": ["Tato zpráva je větší než {megabytes} MB, a proto se nestáhla.", OPEN_ELSEWHERE],
  "mail-not-parsed": ["Tuto zprávu se nepodařilo přečíst.", OPEN_ELSEWHERE],
  "still-unanswered": [
    "Poslední zpráva odpověď nepotřebuje, ale jedna dřívější je stále bez odpovědi.",
    WRITE_OR_CLOSE,
  ],
  "partly-answered": ["Někdo z jiného programu odpověděl na dřívější zprávu, ale ne na poslední.", WRITE_OR_CLOSE],
  "no-flow": ["Tato schránka nemá zveřejněný postup.", "Napište odpověď sami a v nastavení schránky vyberte postup."],
  "no-category": ["Zpráva nepatří do žádné z kategorií.", "Vyberte kategorii, nebo napište odpověď sami."],
  "flow-note": ["{note}", WRITE_OR_CLOSE],
  "flow-hands-over": ["Postup předává tuto zprávu člověku.", WRITE_OR_CLOSE],
  "step-failed": ["Krok „{step}“ selhal: {cause}", "Spusťte ho znovu, nebo napište odpověď sami."],
  "ran-too-long": ["Běh prošel příliš mnoha kroky a neskončil.", "Vyřiďte zprávu sami a hledejte v postupu smyčku."],
  "sender-no-model": ["Pošta tohoto odesílatele se modelu nikdy neukazuje.", "Napište odpověď sami."],
  "template-repeated": ["Tato šablona už v konverzaci jednou odešla.", "Další odpověď napište sami."],
  "nobody-to-answer": [
    "Zpráva neuvádí adresu, na kterou odpovědět.",
    "Poohlédněte se po ní v textu, nebo konverzaci uzavřete.",
  ],
  reopened: ["Někdo konverzaci znovu otevřel.", WRITE_OR_CLOSE],
  bounced: ["Zpráva pro {recipient} se vrátila: {reason}", "Spojte se s nimi jinak a pak konverzaci uzavřete."],

  "draft-rejected": ["Koncept byl zamítnut.", "Napište odpověď sami, nechte ji přepracovat, nebo konverzaci uzavřete."],
  "draft-decided": [
    "Tento koncept {status, select, pending {čeká na schválení} approved {už je schválen} sending {se právě odesílá} sent {už je odeslán} stale {už neplatí} rejected {už je zamítnut} failed {se nepodařilo odeslat} other {má nejistý výsledek odeslání}}.",
    SEE_CONVERSATION,
  ],
  "draft-changed": [
    "Koncept se mezitím změnil ({by}) a je v revizi {revision}.",
    "Než rozhodnete, přečtěte si nový text.",
  ],
  "conversation-changed": ["Konverzace se od otevření změnila.", "Přečtěte si, co je nového, a rozhodněte znovu."],
  "reply-exists": ["V této konverzaci už se odpověď připravuje.", "Upravte ji, nebo ji zamítněte."],
  "empty-reply": ["Odpověď je prázdná.", "Napište ji, nebo konverzaci uzavřete bez odpovědi."],
  "cc-only-on-replies": ["Další příjemce může mít jen odpověď.", "Odeberte je."],
  "run-replaced": ["Konverzace od tohoto běhu pokročila.", "Otevřete ji znovu."],
  "run-moved-on": ["Tento běh už na rozhodnutí nečeká.", SEE_CONVERSATION],
  "already-answered": ["Odpověď na tuto zprávu už odešla.", "Další zprávu napište sami."],

  "stale-new-mail": ["Po vzniku konceptu přišla další zpráva.", "Odpovězte na tu novější."],
  "stale-answered": ["Někdo odpověděl z jiného poštovního programu.", "Nic dalšího není potřeba."],
  "stale-closed": ["Konverzace byla uzavřena.", "Chcete-li odpovědět, znovu ji otevřete."],
  "stale-redone": ["Postup proběhl znovu.", "Podívejte se na novější koncept."],

  "hold-model-text": ["Obsahuje text, který napsal model.", READ_AND_APPROVE],
  "hold-own-mail": ["Zpráva je naše vlastní, takže by mohla vzniknout smyčka.", READ_AND_APPROVE],
  "hold-reply-to": ["Odpověď by šla na jinou adresu, než ze které zpráva přišla.", READ_AND_APPROVE],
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

  "send-refused": ["Server zprávu odmítl: {reason}", "Upravte ji, zkuste to znovu, nebo ji zahoďte."],
  "send-delayed": [
    "Server zprávu nepřijal: {reason}",
    "Sortroom to bude přes hodinu zkoušet dál; potom to zkuste sami.",
  ],
  "send-partly-refused": [
    "Zpráva odešla, ale server odmítl příjemce {recipients}.",
    "Zkontrolujte adresu a napište jim zvlášť.",
  ],
  "send-not-tried": ["Odesílání se přerušilo dřív, než na tuto zprávu přišla řada.", "Sortroom to zkusí znovu sám."],
  "send-unclear": ["Spojení se přerušilo po předání zprávy, takže mohla i nemusela odejít.", LOOK_IN_SENT],
  "send-interrupted": ["Sortroom se během odesílání zastavil, takže zpráva mohla i nemusela odejít.", LOOK_IN_SENT],
  "sample-not-sent": [
    "Toto je ukázková pošta, takže nic neodešlo.",
    "Skutečné odpovědi začnou odcházet, až připojíte schránku.",
  ],
  "attachment-gone": ["Příloha této odpovědi už neexistuje.", "Přiložte ji znovu, nebo ji odeberte."],

  "smtp-sign-in": [
    "Server {host} odmítl jméno nebo heslo.",
    "Zkontrolujte je v nastavení schránky. Při dvoufázovém přihlášení použijte heslo pro aplikace.",
  ],
  "smtp-unknown-host": ["Server {host} neexistuje.", "Zkontrolujte název serveru odchozí pošty."],
  "smtp-certificate": [
    "Certifikátu serveru {host} nelze důvěřovat: {reason}.",
    "Použijte název serveru, který uvádí váš poskytovatel.",
  ],
  "smtp-encryption": [
    "Server {host} na portu {port} tento druh šifrování nepodporuje.",
    "Použijte TLS na portu 465, nebo STARTTLS na portu 587.",
  ],
  "smtp-unreachable": [
    "Server {host} není na portu {port} dostupný: {reason}.",
    "Zkontrolujte server, port a to, že je neblokuje firewall.",
  ],

  "attachments-too-large": [
    "Přílohy odpovědi smějí mít dohromady {megabytes} MB.",
    "Pošlete menší soubor, nebo odkaz na něj.",
  ],
  "assignee-cannot-decide": [
    "Tento člověk nemůže o poště v této schránce rozhodovat.",
    "Vyberte někoho jiného, nebo požádejte správce o přístup pro něj.",
  ],
  "cannot-snooze": [
    "Odložit lze jen poštu, která čeká na rozhodnutí, a jen na čas v budoucnosti.",
    "Zvolte pozdější čas, nebo se podívejte, jak to s konverzací je.",
  ],
} satisfies ProblemTexts;
