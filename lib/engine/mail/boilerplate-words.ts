import { fold, oneLine } from "#platform/base/text.ts";

/** For folded text. Each phrase begins a word; "~" stands for a few words between. */
function phrases(...lists: string[]): RegExp {
  const pattern = lists.join("|").replace(/[^ -~]/g, fold);
  return new RegExp(`\\b(?:${pattern.replaceAll("~", "[^.!?]{0,70}")})`);
}

/** A notice runs from a sentence that `opens` it to the last one in the paragraph that `continues` it. */
export const NOTICES = [
  {
    // A gateway's banner. Nobody types on its line, so that goes whole.
    fillsLine: true,
    opens: phrases(
      "(?:e-?mail|message|sender) (?:is|was|has|came|comes|originate[sd])~from (?:[a-z ]{0,20}outside (?:of )?(?:the|your|our) (?:organi|company|network|domain)|an external (?:source|sender|address|domain))",
      "(?:e-?mail|message) originated (?:from )?(?:outside|external)|external (?:e-?mail|sender|message)(?: warning| alert)?\\W*(?:$|[:!\\]-]|use caution)",
      "this is an external (?:e-?mail|message)|(?:warning|caution|attention|notice)\\W{1,4}external (?:e-?mail|sender|message)",
      "you don.t often get e-?mail from|some people who received this message don|do not (?:click|open)~(?:links?|attachments?)~unless",
      "(?:e-?mail|zpráva|odesílatel) (?:je|byla?|přiš|pocház)~(?:mimo (?:[nv]aši )?(?:organizac|společnost|firm)|externího (?:zdroje|odesílatele))|externí (?:e-?mail|odesílatel)\\W*(?:$|[:!\\]-])",
      "(?:e-?mail|nachricht)~(?:außerhalb (?:de[rs]|ihre[rs]|unsere[rs]) (?:organisation|unternehmen)|externen absender)|externe e-?mail\\W*(?:$|[:!\\]-])",
      "(?:e-?mail|courriel|message)~(?:l.extérieur de|expéditeur externe)|wiadomość~spoza (?:organizacji|firmy)",
      "(?:mail|mejl|e-post|meddelande)~(?:utanför|uden ?for|utenfor|buiten de) organisa|correo~fuera de la organización",
    ),
    continues: phrases(
      "(?:not|never|before|when|avoid) (?:click|open|repl)|(?:use|exercise) caution|recogni[sz]e the sender|content is safe|learn why|phishing|suspicious|report (?:it|this)",
      "neklik|neot[ev]|podezřel|opatrn|klicken|öffnen|cliquez|n.ouvrez|nie (?:klikaj|otwieraj)|klicka|klik (?:ikke|niet)|ikke klikk|no haga clic",
    ),
  },
  {
    // A legal footer.
    opens: phrases(
      "(?:this|the information~this) (?:e-?mail|message|communication|transmission)~(?:confidential|privileged|intended (?:solely|only|exclusively|for the)|(?:scanned|checked) (?:for|by)|does not constitute)",
      "(?:are not|not being) the (?:intended|named) (?:recipient|addressee)|if you~received this (?:(?:e-?mail|message|communication|transmission)~)?(?:in error|by mistake)|if (?:it|this~) (?:was|is) not (?:meant|intended) for you",
      "contents? of this (?:e-?mail|message)|if~(?:in error|by mistake)~the sender|the sender~if~(?:in error|by mistake)",
      "(?:confidentiality|legal|privacy) (?:notice|note|statement)\\W*(?:$|:)|disclaimer\\W*(?:$|:)|(?:views|opinions) (?:expressed|presented)~(?:those of|solely)",
      "we (?:process|handle|use|protect)~personal (?:data|information)|(?:personal data|information) (?:is|are|will be) (?:processed|handled) (?:in accordance|in line|under|according)|(?:see|read|in) our privacy (?:policy|notice)",
      "registered (?:in england|in scotland|office:)|(?:consider|think of) the environment|think before (?:you )?print",
      "(?:tento e-?mail|t[aá]to [zs]práva|obsah (?:této|tohoto))~(?:důvěrn|dôvern|určen[aáy]? (?:pouze|výhradně|jen|len)|není návrhem|zkontrolován)|(?:nejste|nejste-li)~(?:adresát|příjemc)|(?:pokud|jestliže) jste~(?:zprávu|e-?mail)~omylem|osobní údaje zpracováváme|zpracováváme~osobní údaje|informace o zpracování osobních údajů",
      "diese (?:e-?mail|nachricht)~(?:vertraulich|geschützte)|nicht der (?:richtige|beabsichtigte|vorgesehene) (?:adressat|empfänger)|wir verarbeiten~daten|sitz der gesellschaft",
      "ce (?:message|courriel|e-?mail)~confidentiel|si vous~(?:pas le destinataire|ce message par erreur)",
      "(?:ta|niniejsza) wiadomość~(?:poufn|przeznaczona)|nie (?:jesteś|są państwo)~adresatem|administratorem~danych osobowych",
      "(?:detta|denne|dette|dit|deze) (?:e-?post|e-?mail|mail|meddelande|bericht)~(?:konfidentiell|fortrolig|vertrouwelijk)|(?:este|questo|questa) (?:mensaje|correo|messaggio|e-?mail)~(?:confiden[cz]ial|riservat)",
    ),
    continues: phrases(
      "th(?:is|e) (?:e-?mail|message|communication|transmission)|the sender|recipient|addressee|prohibited|unauthori[sz]ed|unlawful|disclos|liab|virus|(?:delete|destroy|return) it\\b|copies|privacy (?:policy|notice)|data protection officer",
      "odesílatel|adresát|zakázán|neoprávněn|tohoto e-?mailu|této zprávy|(?:smažte|vymažte|vraťte) (?:ji|jej|ho)|zásad",
      "absender|unbefugt|unerlaubt|nicht gestattet|expéditeur|interdit|nadawc|zabronion|avsändar|afsender|avsender|afzender|remitente|mittente",
    ),
  },
];

/** Below a signature, two of these make a footer of a paragraph, unless it begins like a request. */
export const LEGAL_TERMS = new RegExp(
  phrases(
    "confidential|privileged|privacy|gdpr|personal data|data protection|recipient|addressee|in error|by mistake|disclos|unauthori|prohibited|liab|terms (?:and|&|of)|polic(?:y|ies)|registered|vat\\b|company n|virus|binding|all rights|this (?:e-?mail|message)",
    "důvěrn|osobní\\w* údaj|adresát|omylem|zapsan|smlouv|obchodní\\w* podmínk|vertraulich|datenschutz|empfänger|irrtümlich|handelsregister|amtsgericht|geschäftsführ",
  ),
  "g",
);
export const REQUEST = /^(?:please|kindly|delete|erase|remove|cancel|stop|send|prosim|smazte|vymazte|zruste|bitte)\b/;

/** Somebody speaks for themselves or asks for something, which no footer does. */
const PERSONAL = phrases(
  "(?:my|me|myself|i.m|i.ve|i.d|i (?:am|was|have|had|want|need|would|will|do|did|can|got|ordered|received|demand|request|withdraw|object))\\b",
  "we(?: want| need| would like|.d like| ordered| demand| hereby| wish)|our (?:order|account|invoice|parcel)",
  "(?:jsem|som|chci|chceme|chtěla?|můj|moje|moji|mou|mých|mi|mně|žádám|potřebuj[iu]|odstupuji)\\b",
  "(?:ich|mein\\w{0,2}|mir|mich|wir möchten|je (?:veux|voudrais|souhaite|suis|demande)|j.ai|mes données|ma commande)\\b",
  "(?:jag|jeg|mig|mitt|mina|ik|mijn|moj\\w{1,3}|mnie|chciał\\w+|quiero|mis datos|vorrei)\\b",
);

/** Below a signature, these mark an afterthought. */
export const AFTERTHOUGHT = phrases(
  "(?:please|pls|also|too|btw|by the way|one more|forgot|urgent|asap|prosím|ještě|také|taky|bitte|auch|übrigens|aussi|proszę)\\b",
  "(?:order|invoice|ticket|ref|obj|faktur|bestell|rechnung|commande|zamów)\\w*\\W{1,4}(?:\\w{1,6}\\W{1,3})?[a-z]*\\d",
);
const POSTSCRIPT = /^\W{0,2}(?:(?:p\.? ?){1,3}s|n\.?b|edit|update|dodatek|nachtrag)\b|^追伸/;

export const ADVERTISING = phrases(
  "(?:follow|visit|find|like|rate|join) (?:us|our)|(?:check out|see|read|try|discover) our|free (?:returns|shipping|delivery|exchange)|\\d+ ?% off|we.re hiring|we are hiring",
  "sledujte nás|navštivte|(?:doprava|vrácení|výměna) zdarma|besuchen sie|folgen sie uns|kostenlose[r]? (?:versand|rück)|suivez-nous",
);

export const CLOSING = new RegExp(
  `^${
    phrases(
      "(?:(?:with )?(?:best|kind|warm|many) )?(?:regards|wishes|thanks)|thank you|best|cheers|br|(?:yours )?(?:sincerely|faithfully|truly)|thanks (?:and|&) regards",
      "(?:děkuji,? (?:a )?)?s (?:přátelským )?pozdravem(?: a přáním \\w+ dne)?|s úctou|s pozdravom|děkuj[iu]|díky|zdraví|(?:hezký|pěkný) den",
      "(?:mit )?(?:freundliche|beste|viele|liebe)n? grüßen?|mfg|(?:bien )?cordialement|pozdrawiam|z poważaniem|(?:un )?saludos?|cordiali saluti",
      "med (?:vänlig|venlig|vennlig) (?:hälsning|hilsen)|(?:vänliga )?hälsningar|venlig hilsen|mvh|met vriendelijke groet(?:en)?",
    ).source
  }[ ,.!]*$`,
);

export const DEVICE =
  /^(?:sent (?:from|with|via)|get outlook|odeslano z|von meinem|gesendet (?:von|mit)|envoye (?:de|depuis)|skickat fran|sendt fra|wys.ane z|enviado desde|inviato da|verzonden (?:vanaf|met)|verstuurd vanaf)[^,!?]{0,30}(?:iphon|ipad|android|ios|galaxy|samsung|huawei|outlook|mail|phone|mobil)[^,!?]{0,60}$/;

/** The form that these patterns read. */
export const plain = (text: string) => fold(oneLine(text));

export function isPersonal(folded: string): boolean {
  return /[?？](?!\w)/.test(folded) || PERSONAL.test(folded) || POSTSCRIPT.test(folded);
}
