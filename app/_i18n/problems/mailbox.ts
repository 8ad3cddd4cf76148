import type { ProblemTexts } from "../messages.ts";

const SIGN_IN_AGAIN = "Přihlaste se znovu v Nastavení, v části Schránky.";

export default {
  "server-unknown": [
    "Server IMAP s názvem {host} neexistuje.",
    "Ověřte název v nápovědě poskytovatele a zkontrolujte, že je tento počítač připojený k síti.",
  ],
  "server-unreachable": [
    "Server IMAP {host} neodpovídá na portu {port}.",
    "Zkontrolujte název serveru, port a šifrování. Pokud jsou správně, server neběží nebo v cestě stojí firewall.",
  ],
  "server-encryption": [
    "Server IMAP {host} na portu {port} toto šifrování nenabízí.",
    "Na portu 993 použijte TLS, na portu 143 STARTTLS.",
  ],
  "server-certificate": [
    "Certifikátu serveru {host} nelze důvěřovat: {detail}",
    "Použijte název serveru, který uvádí poskytovatel. Vlastní certifikát uveďte v NODE_EXTRA_CA_CERTS.",
  ],
  "server-refused": [
    "Server IMAP {host} odpověděl: {detail}",
    "Zkuste to později. Pokud potíže trvají, ukažte tuto zprávu poskytovateli pošty.",
  ],
  "login-refused": [
    "Server IMAP {host} odmítl jméno nebo heslo.",
    "Zadejte je znovu. Při dvoufázovém přihlášení vyžaduje většina poskytovatelů zvláštní heslo pro aplikace.",
  ],
  "login-app-password": [
    "{provider} heslo odmítl.",
    "Běžné heslo tu nefunguje. Vytvořte si ve svém účtu heslo pro aplikace a zadejte ho.",
  ],
  "login-needs-oauth": [
    "{provider} hesla od poštovních programů nepřijímá.",
    "Připojte schránku přihlášením přes {provider}.",
  ],
  "login-token-refused": [
    "Server IMAP {host} nepustil tento účet do schránky {user}.",
    "Přihlaste se znovu účtem, který ji smí otevřít, a zkontrolujte, že má schránka zapnutý IMAP.",
  ],
  "login-client-refused": [
    "{provider} odmítl klienta OAuth: {detail}",
    "Zkontrolujte ID klienta a tajný klíč, kterému mohla skončit platnost, a přihlaste se znovu.",
  ],
  "login-tenant-refused": [
    "Microsoft aplikaci v tomto adresáři nezná: {detail}",
    "Přihlaste se znovu a zadejte ID adresáře (tenanta) ze stránky Přehled u registrace aplikace.",
  ],
  "smtp-token-refused": [
    "Server {host} nedovolil tomuto účtu odesílat: {reason}",
    "Přihlaste se znovu. V Microsoft 365 musí správce pro schránku navíc zapnout ověřený protokol SMTP.",
  ],
  "login-ended": ["{provider} už Sortroomu nedává k této schránce přístup.", SIGN_IN_AGAIN],
  "login-lost": ["Uložené přihlášení nelze přečíst, protože bylo uloženo s jiným SORTROOM_SECRET.", SIGN_IN_AGAIN],
  "oauth-unreachable": [
    "Přihlašovací služba {provider} neodpovídá.",
    "Zkontrolujte, že je tento počítač připojený k síti. Sortroom to zkouší dál.",
  ],
  "sign-in-expired": ["Toto přihlášení vypršelo, už bylo použito, nebo ho zahájil někdo jiný.", "Začněte znovu."],
  "mailbox-exists": [
    "Tato schránka už je připojená jako {address}.",
    "Chcete-li odpovídat z její další adresy, přidejte ji v nastavení schránky jako alias.",
  ],
  "mailbox-from-environment": [
    "Servery této schránky určují proměnné prostředí.",
    "Změňte SORTROOM_IMAP_URL a SORTROOM_SMTP_URL a Sortroom restartujte.",
  ],
  "mailbox-without-servers": [
    "Za touto schránkou není žádný poštovní server.",
    "Připojte vlastní schránku v Nastavení, v části Schránky.",
  ],
  "mailbox-reconnecting": ["Sortroom se k této schránce znovu připojuje.", "Chvíli počkejte."],
  "mail-not-stored": [
    "Novou poštu se nepodařilo uložit. Na poštovním serveru je v bezpečí.",
    "Zkontrolujte, že není plný disk a že databáze běží. Sortroom to zkouší dál.",
  ],
  "mail-unfetchable": [
    "Poštovní server opakovaně nedokáže vydat zprávu {uid} ze složky {folder}.",
    "Otevřete ji ve svém poštovním programu. Další poštu to nezdržuje.",
  ],
  "mail-too-heavy": [
    "Sortroom se při čtení této zprávy dvakrát zastavil, nejspíš pro nedostatek paměti, a proto ji odložil stranou.",
    "Otevřete ji ve svém poštovním programu a pak ji tady uzavřete. Další poštu to nezdržuje.",
  ],
  "labels-unsupported": [
    "Tento poštovní server štítky neukládá, a tak zpráva štítek „{label}“ nedostala.",
    "Přesouvejte zprávy raději do složky.",
  ],
  "sent-copy-refused": [
    "Odpověď odešla, ale poštovní server odmítl uložit její kopii do Odeslaných: {detail}",
    "Neposílejte ji znovu. Zkontrolujte, že schránka není plná, a její složku odeslaných v Nastavení, v části Schránky.",
  ],
  "change-refused": [
    "Poštovní server odmítl tuto zprávu {change, select, label {označit štítkem} move {přesunout} archive {archivovat} other {označit jako přečtenou}}: {detail}",
    "Udělejte to ve svém poštovním programu a zkontrolujte název složky a to, že schránka není plná.",
  ],
} satisfies ProblemTexts;
