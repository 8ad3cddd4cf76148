import type { ProblemTexts } from "../messages.ts";

const RAISE_LIMIT = "Napište odpověď sami, nebo u kroku zvyšte limit.";
const RAISE_BUDGET = "Vyřiďte zprávu sami, nebo v Nastavení v části Model zvyšte rozpočet a nechte ji zpracovat znovu.";
const DO_IT = "Proveďte to v daném systému sami, napište zákazníkovi, jak to je, a pak konverzaci uzavřete.";
const CHECK_FIRST = "Před schválením to ověřte.";

export default {
  "bad-model-name": [
    "„{name}“ není název modelu.",
    "Napište poskytovatel:model, kde poskytovatel je openai, anthropic nebo ollama, například openai:gpt-4.1-mini.",
  ],
  "bad-model-url": [
    "Adresa serveru s modelem není prostá webová adresa.",
    "Napište ji jako http://localhost:11434/v1, bez hesla a bez parametrů.",
  ],
  "model-from-environment": [
    "Model určuje proměnná SORTROOM_MODEL.",
    "Změňte ji nebo odstraňte a restartujte Sortroom.",
  ],
  "model-bad-key": ["Klíč API pro {host} chybí nebo byl odmítnut.", "Zadejte platný klíč v Nastavení v části Model."],
  "model-no-credit": ["Na účtu u {host} došel kredit.", "Dobijte ho u poskytovatele."],
  "model-busy": [
    "{host} dostává více volání, než dovoluje.",
    "Sortroom to zkusí znovu. Pokud se to opakuje, povolte méně volání najednou.",
  ],
  "model-down": [
    "Server s modelem {host} neodpovídá ({details}).",
    "Zkontrolujte jeho adresu a zda běží. Čekající pošta se zkusí znovu sama.",
  ],
  "model-timeout": [
    "Model neodpověděl do {seconds} s.",
    "Sortroom to zkusí znovu. Pomalý místní model může potřebovat méně volání najednou nebo delší časový limit.",
  ],
  "model-nonsense": [
    "Odpověď modelu neměla požadovanou podobu.",
    "Vyřiďte zprávu sami. Pokud se to opakuje, zvolte silnější model.",
  ],
  "model-refused": [
    "Server odmítl volání modelu {model}: {details}",
    "Zkontrolujte název modelu a adresu serveru, která obvykle končí na /v1.",
  ],
  "daily-budget-spent": ["Další volání modelu by mohlo překročit denní rozpočet {cap} USD.", RAISE_BUDGET],
  "monthly-budget-spent": ["Další volání modelu by mohlo překročit měsíční rozpočet {cap} USD.", RAISE_BUDGET],
  "agent-out-of-steps": ["Agent dosáhl limitu počtu kroků ({limit}).", RAISE_LIMIT],
  "agent-out-of-tokens": ["Agent dosáhl limitu {limit} tokenů.", RAISE_LIMIT],
  "agent-out-of-dollars": ["Agent dosáhl limitu {limit} USD.", RAISE_LIMIT],
  "agent-out-of-seconds": ["Agent dosáhl časového limitu {limit} s.", RAISE_LIMIT],
  "agent-failed": [
    "Agent to po třech nezdařených pokusech vzdal: {details}",
    "Napište odpověď sami, nebo běh vraťte zpět a přidejte poznámku.",
  ],
  "agent-does-not-know": [
    "Agent odpověď nezná: {reason}",
    "Napište odpověď sami, nebo ji nechte přepracovat s poznámkou.",
  ],
  "agent-question": ["Agent se ptá: {question}", "Odpovězte a bude pokračovat."],
  "tool-needs-approval": ["Agent chce zavolat nástroj {tool}.", "Volání schvalte, upravte nebo zamítněte."],
  "tool-outcome-unclear": [
    "Možná neprovedeno: {tool}. Schválené volání odešlo, ale odpověď nepřišla.",
    "Ověřte to v daném systému a pak napište odpověď sami. Sortroom volání opakovat nebude.",
  ],
  "tool-call-failed": ["Neprovedeno: {tool}. Volání bylo schváleno, ale selhalo.", `${DO_IT} Příčina: {details}`],
  "tool-call-dropped": ["Neprovedeno: {tool}. Běh skončil dřív, než schválené volání odešlo.", DO_IT],
  "webhook-not-delivered": ["Neprovedeno: webhook pro {receiver} nebyl doručen.", ""],
  "webhook-unclear": ["Možná neprovedeno: {receiver} přijetí webhooku nepotvrdil.", ""],
  "bad-tool-arguments": ["To by nástroj nepřijal: {details}", "Opravte argumenty."],
  "draft-incomplete": ["Koncept možná neodpovídá na celou zprávu. {details}", "Porovnejte ho se zprávou."],
  "draft-not-reviewed": [
    "Druhé volání modelu, které koncept kontroluje, se nepodařilo.",
    "Přečtěte si koncept obzvlášť pozorně.",
  ],
  "false-claim": ["Nic nedokládá, že se to stalo: „{quote}“", "Udělejte to, nebo větu odstraňte."],
  "unsupported-fact": ["Údaj „{quote}“ není v žádném zdroji.", CHECK_FIRST],
  "fact-only-in-mail": ["Údaj „{quote}“ pochází jen z korespondence.", CHECK_FIRST],
  "action-not-done": [
    "Neprovedeno: {tool}. Volání bylo zamítnuto nebo selhalo.",
    "Ujistěte se, že koncept netvrdí opak.",
  ],
  "skill-exists": ["Dovednost „{name}“ už existuje.", "Zvolte jiný název, nebo upravte tu stávající."],
  "no-such-tool-server": [
    "Krok používá nástroje „{name}“, které neexistují.",
    "Přidejte server v Nastavení v části Nástroje agenta, nebo ho z kroku odeberte.",
  ],
  "tool-server-exists": ["Server s nástroji „{name}“ už existuje.", "Zvolte jiný název."],
  "tool-server-down": [
    "Server s nástroji „{name}“ není dostupný: {details}",
    "Zkontrolujte jeho adresu, která obvykle končí na /mcp, a zda běží.",
  ],
  "tool-server-sign-in": [
    "Server s nástroji „{name}“ vyžaduje platný token nebo přihlášení.",
    "Zadejte token nebo se přihlaste v Nastavení v části Nástroje agenta.",
  ],
  "tool-server-no-oauth": ["Server s nástroji „{name}“ přihlášení nenabízí.", "Použijte pro něj token."],
  "tool-sign-in-expired": ["Toto přihlášení už bylo použito, nebo nezačalo zde.", "Přihlaste se k serveru znovu."],
  "bad-mcp-config": [
    "Soubor {path} nelze použít. {details}",
    "Pod klíčem mcpServers uveďte u každého názvu command a args. Servery s adresou se přidávají v Nastavení.",
  ],
} satisfies ProblemTexts;
