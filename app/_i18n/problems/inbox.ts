import type { ProblemTexts } from "../messages.ts";

const WRITE_OR_CLOSE = "Napište odpověď sami, nebo konverzaci uzavřete.";
const SEE_CONVERSATION = "Otevřete konverzaci a podívejte se, jak to s ní je.";

export default {
  "nobody-to-answer": [
    "Zpráva neuvádí adresu, na kterou odpovědět.",
    "Poohlédněte se po ní v textu, nebo konverzaci uzavřete.",
  ],
  reopened: ["Někdo konverzaci znovu otevřel.", WRITE_OR_CLOSE],
  "draft-rejected": ["Koncept byl zamítnut.", "Napište odpověď sami, nechte ji přepracovat, nebo konverzaci uzavřete."],
  "draft-decided": [
    "Tento koncept {status, select, pending {čeká na schválení} approved {už je schválen} sending {se právě odesílá} sent {už je odeslán} stale {už neplatí} rejected {už je zamítnut} failed {se nepodařilo odeslat} other {má nejistý výsledek odeslání}}.",
    SEE_CONVERSATION,
  ],
  "draft-changed": [
    "Koncept se mezitím změnil ({by}) a je v revizi {revision}.",
    "Než rozhodnete, přečtěte si nový text.",
  ],
  "draft-unfinished": [
    "Tato odpověď ještě není dopsaná ({by}).",
    "Počkejte, až bude hotová, nebo ji v poště převezměte.",
  ],
  "reply-begun": ["Někdo začal psát odpověď, a tím běh postupu skončil.", "Dopište ji, nebo konverzaci uzavřete."],
  "added-fact": ["Údaj „{quote}“ přidal program {by} a nic ho tu nedokládá.", "Před schválením ho ověřte."],
  "decision-held": ["Právě bylo rozhodnuto ({by}).", SEE_CONVERSATION],
  "nothing-to-undo": ["Toto rozhodnutí už nejde vzít zpět.", SEE_CONVERSATION],
  "nothing-forwarded": [
    "Tato zpráva nepřeposílá nikoho, komu by šlo odpovědět.",
    "Odpovězte jejímu odesílateli, nebo konverzaci uzavřete.",
  ],
  "forward-needs-person": [
    "Původního odesílatele uvádí jen ten, kdo zprávu přeposlal, a proto mu smí napsat jen přihlášený člověk.",
    "Otevřete konverzaci v poště.",
  ],
  "snippet-changed": ["Někdo tento úryvek mezitím změnil.", "Než novější text nahradíte, přečtěte si ho."],
  "conversation-changed": ["Konverzace se od otevření změnila.", "Přečtěte si, co je nového, a rozhodněte znovu."],
  "reply-exists": ["V této konverzaci už se odpověď připravuje.", "Upravte ji, nebo ji zamítněte."],
  "empty-reply": ["Odpověď je prázdná.", "Napište ji, nebo konverzaci uzavřete bez odpovědi."],
  "cc-only-on-replies": ["Další příjemce může mít jen odpověď.", "Odeberte je."],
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
