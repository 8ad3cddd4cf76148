import type { ProblemTexts } from "../messages.ts";

const LOOK_IN_SENT =
  "Podívejte se do odeslané pošty nebo se zeptejte příjemce. Pak zprávu označte jako odeslanou, nebo ji pošlete znovu.";
const TELL_ELSEWHERE = "Nechte si výpadky hlásit i přes ntfy, Slack nebo webhook.";

export default {
  "send-refused": ["Server zprávu odmítl: {reason}", "Upravte ji, zkuste to znovu, nebo ji zahoďte."],
  "send-delayed": [
    "Server zprávu nepřijal: {reason}",
    "Sortroom to bude přes hodinu zkoušet dál; potom to zkuste sami.",
  ],
  "send-partly-refused": [
    "Zpráva odešla, ale server odmítl příjemce {recipients}.",
    "Zkontrolujte adresu a napište jim zvlášť.",
  ],
  "send-not-allowed": [
    "Server tomuto účtu nedovoluje odesílat z této adresy: {reason}",
    "Zkontrolujte uživatelské jméno pro odchozí server a to, že smí odesílat za tuto schránku. Pak to zkuste znovu.",
  ],
  "send-quota": [
    "Limit poskytovatele pro odesílání je vyčerpán: {reason}",
    "Odpovědi čekají a odejdou samy, jakmile to dovolí. Může to trvat až den.",
  ],
  "send-limit": [
    "Schránka už odeslala tolik, kolik za hodinu nebo za den smí.",
    "Zpráva odejde sama, až bude místo. Limity najdete v nastavení schránky.",
  ],
  "send-needs-utf8": [
    "Server odchozí pošty nepřijme adresu {address}, protože nepodporuje diakritiku před zavináčem (SMTPUTF8).",
    "Použijte jinou adresu, nebo odpovězte ze schránky, jejíž server ji podporuje.",
  ],
  "send-awaits-mailbox": [
    "Stejná zpráva přišla i do schránky {address} a teď nelze zjistit, zda na ni odtamtud někdo neodpověděl.",
    "Sortroom se zeptá znovu sám.",
  ],
  "hold-other-mailbox": [
    "Stejná zpráva přišla i do schránky {address}, která se nesynchronizuje, takže odtamtud už někdo mohl odpovědět.",
    "Podívejte se do její odeslané pošty a pak koncept schvalte, nebo zamítněte.",
  ],
  "stale-flagged": [
    "Poštovní server vede tuto zprávu jako zodpovězenou z jiného poštovního programu.",
    "Nic dalšího není potřeba. Odpověď může být v odeslané poště některého z kolegů.",
  ],
  "notice-one-carrier": ["Když vaše jediná schránka vypadne, e-mail o tom přijde až po výpadku.", TELL_ELSEWHERE],
  "notice-to-itself": ["Upozornění na výpadek této schránky by šlo právě do ní.", TELL_ELSEWHERE],
  "send-not-tried": ["Odesílání se přerušilo dřív, než na tuto zprávu přišla řada.", "Sortroom to zkusí znovu sám."],
  "send-unclear": ["Spojení se přerušilo po předání zprávy, takže mohla i nemusela odejít.", LOOK_IN_SENT],
  "send-interrupted": ["Sortroom se během odesílání zastavil, takže zpráva mohla i nemusela odejít.", LOOK_IN_SENT],
  "sample-not-sent": [
    "Toto je ukázková pošta, takže nic neodešlo.",
    "Skutečné odpovědi začnou odcházet, až připojíte schránku.",
  ],
  "attachment-gone": ["Příloha této odpovědi už neexistuje.", "Přiložte ji znovu, nebo ji odeberte."],
  "smtp-sign-in": [
    "Server odchozí pošty {host} odmítl jméno nebo heslo.",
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
} satisfies ProblemTexts;
