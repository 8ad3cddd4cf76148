import { defineMessages } from "@/app/_i18n/index.ts";

export const messages = defineMessages({
  en: {
    title: "Sign in",
    codeTitle: "One more step",
    codeHelp: "Enter the code from your authenticator app, or one of your backup codes.",
    code: "Code",
    lockedOut: "Cannot get in?",
    lockedOutHelp:
      "An administrator can make you a link for a new password under Settings, Team. Or run this where Sortroom runs:",
    command: "sortroom recover you@example.com",
    commandWithCode: "sortroom recover you@example.com --two-factor",
    agents: "AI agents: connect over MCP to <mcp>/mcp/public</mcp> for instructions, or read <llms>/llms.txt</llms>.",
    provider: {
      signup_disabled: "That address has no account or invitation here. Ask an administrator to invite you.",
      address_unverified:
        "Your identity provider did not confirm your address. Verify it there, or use your password. With Microsoft Entra, an administrator must add the optional claims “email” and “xms_edov” to the ID token, under App registrations, Token configuration.",
      provider_unreachable: "Your identity provider did not answer. Try again, or use your password.",
      other: "Signing in through your identity provider did not finish. Try again, or use your password.",
    },
  },
  cs: {
    title: "Přihlásit se",
    codeTitle: "Ještě jeden krok",
    codeHelp: "Zadejte kód z ověřovací aplikace nebo jeden ze záložních kódů.",
    code: "Kód",
    lockedOut: "Nemůžete se přihlásit?",
    lockedOutHelp:
      "Správce vám v Nastavení v části Tým vytvoří odkaz pro nové heslo. Nebo tam, kde Sortroom běží, spusťte:",
    command: "sortroom recover vy@example.com",
    commandWithCode: "sortroom recover vy@example.com --two-factor",
    agents: "Agenti AI: pokyny získáte přes MCP na <mcp>/mcp/public</mcp> nebo v souboru <llms>/llms.txt</llms>.",
    provider: {
      signup_disabled: "Tato adresa tu nemá účet ani pozvánku. Požádejte o ni správce.",
      address_unverified:
        "Poskytovatel identity vaši adresu nepotvrdil. Ověřte ji u něj, nebo použijte heslo. U Microsoft Entra musí správce přidat do tokenu ID volitelné deklarace „email“ a „xms_edov“, v části Registrace aplikací, Konfigurace tokenu.",
      provider_unreachable: "Poskytovatel identity neodpověděl. Zkuste to znovu, nebo použijte heslo.",
      other: "Přihlášení přes poskytovatele identity se nedokončilo. Zkuste to znovu, nebo použijte heslo.",
    },
  },
});
