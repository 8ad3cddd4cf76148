// English and Czech, in lower case and without accents.

const anyOf = (...patterns: string[]) => new RegExp(String.raw`\b(?:${patterns.join("|")})\b`);
const listed = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;

/** What is done for a customer. With any other verb, "it will" only says what is going to happen. */
const FULFILS =
  listed(`ship dispatch sen[dt] deliver arriv reach receiv refund credit return repa[iy] replac fix resolv call
  phone contact e-?mail writ repl[yi] answer respon collect pick visit come leav follow issu process finish complet ready
  pa(?=id) post hear appear show confirm updat review activat restor sort transfer`);

/** Czech says the future with a perfective verb. In the plural, every verb counts but these, which only speak of now. */
const CZECH_PRESENT =
  listed(`m dekuj pros omlouv prej v eviduj doporucuj zad potrebuj nabiz chap rozum tes cek ocekav otevir
  zavir pracuj funguj dorucuj pripomin upozornuj oznamuj pis zdrav vid mus chc nev zahajuj spoust zdraz zvys men stehuj slav`);
const CZECH_I_WILL =
  listed(`ozvu posl[ui] odesl[ui] zasl[ui] preposl[ui] napisu odepisu zavolam podivam dam dodam predam
  objednam zkontroluj[ui] zpracuj[ui] vyzvednu privezu prijedu vratim dorucim vyridim vyresim overim proverim opravim vymenim
  vystavim pripravim potvrdim odpovim zjistim upresnim sdelim uhradim dokoncim doplnim zajistim zaridim zastavim budu`);
const CZECH_FULFILLED =
  listed(`odeslan zaslan dorucen dodan vyrizen vyresen vracen pripsan opraven vymenen vystaven pripraven
  hotov expedovan zpracovan dokoncen predan uhrazen vyplacen aktivovan kontaktov informov volat`);

/** Somebody on our side will do something, or the customer will get something. */
export const COMMITS = anyOf(
  String.raw`(?:we|i|and)(?: \w+)? (?:will|shall)|(?:we|i)'ll|(?:we|i)(?:'re|'m| are| am) going to|(?:promise|aim|plan|expect) to`,
  String.raw`(?:will|\w+'ll|going to|should|(?:due|scheduled|expected) to) (?:\w+ ){0,2}${FULFILS}\w*`,
  String.raw`(?:will|\w+'ll|should) (?:be (?:in touch|with you|back (?:on|in|with) your?|in your)|get|have|see|go out|let you)`,
  "(?:you can|you should|please) expect|expect (?:a|an|our|my|it|the|your)|let me(?! know)|give (?:us|me) until",
  "(?:ships|go(?:es)? out|leaves|arrives)(?! within)|(?:we|i)(?:'re|'m| are| am) (?:sending|shipping|dispatching|refunding)",
  `(?!ne|${CZECH_PRESENT}[aei]me\\b)[a-z]+[aei]me(?<!\\b(?:(?:mean|any|some|life)?time|name|same|came|frame|game|theme|scheme|blame|shame|prime))`,
  CZECH_I_WILL,
  "obdrzite|dostanete|(?:muzete )?(?:ocekav|cek)ejte|muzete (?:ocekav|cek)at|budete mit",
  "dorazi|dorazit|prijde|prijdou|prijede|odejde|odejdou|ozve|zavola|doruci|priveze|vyzvedne|zastavi|posle|vrati|pripisou",
  String.raw`bud(?:e|ou|ete) (?:\S+ ){0,5}(?:${CZECH_FULFILLED}\w*|u vas|na (?:vasem )?uctu)`,
);

/** The date in this clause is about something else. */
export const PROMISES_NOTHING = anyOf(
  // Opening hours and absence.
  "(?:are|is|be|'re|stay|remain)s? (?:\\w+ )?(?:open|closed|shut|away|out of|on (?:holiday|leave|vacation))|re-?open|opening|closes?",
  String.raw`otevren\w*|zavren\w*|uzavren\w*|otevir\w+|dovolen\w+|mimo (?:kancelar|provoz)|provozni`,
  // The customer's own deadline.
  "please(?! expect)|kindly|you(?:'ll| will)? (?:must|need|have to|may|can(?! expect))|you have (?:until|\\d+)|valid|expires?",
  String.raw`prosime?|musite|muzete(?! (?:ocekav|cek)at)|budete (?:muset|moci)|mate|(?:je|bude) (?:treba|nutne|potreba)|plat(?:i|it|n\w+)|splatn\w+|vyprsi|konci|skonci`,
  // What is over.
  "was|were|had|did|ago|(?:has|have) been|(?:we|i|you|it) (?:have |already )?(?:\\w+ed|sent|got|paid|wrote|said|told|left)",
  "jsme|jsem|jste|byl[aoiy]?",
  // What will not happen, or is only the usual way of things.
  "won't|not(?! later)|cannot|can't|unable|usually|normally|typically|generally|always|every|each",
  String.raw`nebud\w+|nemuz\w+|nestihn\w+|obvykle|zpravidla|vetsinou|bezne|standardne|vzdy|kazd\w+`,
  // What the customer owes or loses.
  "charged?|cancell?ed automatically|automatically",
  "automaticky",
);

/** Somebody else's words, or an earlier promise that is only recalled. */
export const REPORTS = anyOf(
  "you (?:wrote|said|asked|mentioned|say|write|mention)|according to",
  "pisete|uvadite|(?:psal|uvedl|rikal)[ai]? jste|jste (?:psal|uvedl|rikal)[ai]?",
);

/** A period that begins with something that has not happened yet has no last day. */
export const STARTS_LATER = anyOf(
  "if|once|as soon as|when|after|upon|(?:days?|hours|weeks?) (?:of|from)(?! (?:now|today))",
  String.raw`pokud|jestlize|kdyz|jakmile|az(?! \d)|po (?:obdrzeni|prijeti|doruceni|pripsani|zaplaceni|uhrade|vraceni|schvaleni)|(?:dn[ui]|hodin|tydnu) od`,
);

/** Before a date that names a thing, or is a beginning: "your order of 5 January". */
export const NAMES_A_THING =
  /\b(?:from|since|of|dated|last|placed on|ordered on|ze dne|ze?|ode?|minul\w+)\s+(?:the\s+)?$/;

export const CLAUSE_BREAK =
  /[;:](?!\d)|,(?! ?\d{4})| [-–—] | (?=(?:and|but|so|because|which|although|ale|takze|protoze) )/g;
/** In English it is an article. */
export const CZECH_AND = / (?=a )/g;

export const IS_CONDITION = /^\W*(?:(?:and|but|a|ale) )?(?:if|unless|should you|pokud|jestli(?:ze)?|kdyz|kdyby)\b/;

/** How a clause begins that may lean on the verb of another. */
export const CARRIES_ON =
  /^\W*(?:and|by|on|before|within|in|at the latest|no later|hopefully|probably|tomorrow|next|a to|nejpozdeji|nejdele|do|ve?|behem|zitra)\b/;

/** With a subject or a verb of its own, it does not. */
export const STANDS_ALONE = anyOf("and (?:we|i|you|the|our|your|it)|is|are|has|je|jsou|mame");
