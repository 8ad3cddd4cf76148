import { fold } from "#platform/base/text.ts";

/** How a sentence is about one customer: a file sent, something done for them, their case's past, or its present. */
export type Particular = "file" | "action" | "event" | "state";

const anyOf = (words: string) =>
  new RegExp(
    `(?<![\\p{L}\\p{N}'])(?:${words
      .trim()
      .split(/\s*\n\s*|, (?!\|)/)
      .join("|")})(?![\\p{L}])`,
    "u",
  );

const ADVERB = "(?:(?:\\p{L}+ly|just|now|already|also|not|since|all|both|indeed|never|gone ahead and) )*";
const IRREGULAR = `sent|left|made|paid|put|set|reset|got|found|lost|sold|bought|told|held|kept|built|met|cut|shut|hit|split|stuck|brought|spent|won`;
const PARTICIPLE = `(?:\\p{L}+[^e\\s]ed|agreed|${IRREGULAR}|resent|been|had|done|gone|given|taken|written|spoken|seen|(?:un)?frozen|withdrawn|come|run|chosen|broken|begun|fallen)`;
const PAST = `(?:\\p{L}+[^e\\s]ed|agreed|${IRREGULAR}|resent)`;
const DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
const NOT_NOUN =
  "(?!(?:is|are|be|get|gets|been|being|and|or|to|as|of|in|on|for|with|a|an|the|any|stays?|remains?|have|has) )";
const THING = `(?:${NOT_NOUN}\\S+ ){1,4}`;
const CASE =
  "(?:card|payment|transfer|order|parcel|package|refund|charge|top-up|withdrawal|transaction|problem|issue|money|item|booking|invoice|courier|merchant)";
/** Signs of a rule: a condition, a possibility, a span of time, or a place where anybody can look. */
const RULE = `can|cannot|can't|may|must|needs?|only|any\\p{L}*|no|not|never|within|up to|takes?|costs?|free|per|every|each|first|stored|days|safe|protected|supported|accepted|available|valid|app|website|under|section|settings|screen|tab|menu|depends?|appl(?:y|ies)|works?|stays?|remains?|includes?|covers?|counts?|by law|if|when|once|unless|until|after|before|while|as soon as`;
const CZECH_PAST = "\\p{L}{2,}[aeiy]l[aoiy]?";

/** All patterns read folded text. `supposed` is what a sentence only supposes or sympathises with, and is skipped. */
const CZECH = {
  supposed: `(?:pokud|jestlize|jestli|kdyz|jakmile|kdyby\\p{L}*|v pripade|az|zda|ak|ked|kter\\p{L}+|(?:mrzi \\p{L}+|dekuj\\p{L}+|omlouvam\\p{L}* se),? ze)(?: [^,;:]*)`,
  file: "(?:v )?prilo[hz]\\p{L}*, prikladam\\p{L}*",
  action: `(?:jsem|jsme|som|sme)(?: \\S+){0,4} ${CZECH_PAST}, ${CZECH_PAST} (?:jsem|jsme|som|sme)
    (?:posilam|zasilam|odesilam|rusim|vracim|predavam|vystavuji|poslu|zaslu|proverim|zrusim|vratim), hotovo, vyrizeno`,
  event: `(?<!by |by \\S+ )(?:ne)?(?:byl|bol|odes(?:el|l)|dos(?:el|l)|pris(?:el|l)|pros(?:el|l)|dorazil|probehl|vyprsel|selhal|opustil|prevzal|zamitl|odmitl|vratil|skoncil)[aoiy]?
    (?:ne)?(?:vy|od|za|do|pre|pri|roz|pro)(?!\\p{L}*tel)\\p{L}{2,}(?:[aei]l|dl|nul)[aoiy]?`,
  state: `dnes\\p{L}*, vcer\\p{L}+, zitr\\p{L}+, zajtra, pozitri, prave, momentalne, (?:minul|prist)\\p{L}+ (?:tyd|mesic)\\p{L}*, (?:ne)?vidim
    (?:je|jsou) (?:uz|jiz|nyni|ted|stale|zatim|na ceste|u dopravce|u kuryra), (?:uz|jiz|nyni|stale) (?:je|jsou|mate), evidujeme, (?:je|jsou) (?:zrusen|stornovan|vyrizen|odblokovan|zaplacen|uhrazen)\\p{L}?
    vas\\p{L}* (?:\\S+ ){1,3}(?:ceka|cini|(?:je|jsou) (?:\\d\\S*|(?:za|od)?blokovan\\p{L}*|pripraven\\p{L}*|zrusen\\p{L}*|aktivni|odeslan\\p{L}*|vyrizen\\p{L}*))`,
};

const PATTERNS: Record<string, Record<Particular | "supposed", string> & { habitual?: string; bare?: string }> = {
  en: {
    habitual:
      "usually, normally, generally, typically, sometimes, often, always, automatically, in most cases, most likely, probably, each time, every time, after \\S+ (?:\\S+ )?(?:attempts|tries)",
    bare: `^(?!.*(?<!\\p{L})(?:${RULE})(?!\\p{L}))(?:[^,:]{0,25}[,:]\\s)?(?:your|(?:the|this|that) (?:\\S+ )?${CASE}|there(?:'s| is| are) .* on your|you have (?:an?|one|two|three|\\d+))`,
    supposed: `(?:if|when|whenever|once|unless|until|after|before|while|whether|as soon as|in case|as long as|provided|make sure|(?<!i |we )check|(?:sorry|glad|hope|means?)(?: to hear)?)(?: [^,;:]*)
      (?<!^|[,:]\\s|and |but )(?:that|which(?: \\S+)?|who|where|what|why|how) (?:you|was|were|has|have|had)[^,;:]*, (?:may|might|could|can|should|must|will)(?: not)? have \\S+(?: \\S+)?
      (?<=(?:the|any|every|a) \\p{L}+ )you(?:'ve| have)? ${PAST}`,
    file: "attached(?! to (?:your|the|an?) (?:account|card)), attachment, attaching, enclosed?, here(?:'s| is| are) (?:your|a copy|the (?:receipt|invoice|statement|label|form|confirmation|letter))",
    action: `(?:i|we)(?:'ve| have| had) ${ADVERB}${PARTICIPLE}, (?:i|we) ${ADVERB}(?:${PAST}|took|gave|spoke|wrote|could(?:n't| not)|froze|unfroze|saw|did)
      i(?:'m| am) ${ADVERB}(?!happy|sorry|afraid)\\p{L}+ing, ^(?:i|we)(?:'ll| will) ${ADVERB}(?!be (?:happy|glad)|never|always)\\p{L}+ (?:you|your|it|this|that)
      ^\\p{L}+ (?:issued|sent|processed|approved|completed|removed|updated|closed|reversed)(?=[.!,]), ^i(?:'ll| will), ^we(?:'re| are) ${ADVERB}\\p{L}+ing (?:you|your|it|this|into), ^(?:all |that's |that is |it's |it is |consider it )?(?:done|sorted|fixed|cancell?ed|refunded|unblocked|unlocked|updated|sent|closed)(?=[.!,:;]| -| and| as|$)`,
    event: `(?:was|were|did)(?:n't)?, (?:has|have|had|it's(?= been)|you've)(?:n't)? ${ADVERB}${PARTICIPLE}, went, came, took, fell, ran, froze, gave
      (?:it|they|you|this|that) ${ADVERB}(?!put|set|reset|cut|hit|split)${PAST}
      (?:^|(?<=, |and |but |because |so ))(?:your|the|our|that|this|a|all|both) ${THING}(?!based|used|called|named|linked|listed|marked|related|limited|required|needed|provided|registered|charged|set|reset)${PAST}(?= (?:on|at|in|to|from|by|the|our|your|it|us|this|that|because|and|with|last|back|due|\\p{L}+ly|\\d\\S*)(?!\\p{L})|[.!,]|$)(?!.* (?:is|are|will|can) )`,
    state: `(?<!you can .*)today(?!'s), this time, for you now, \\d+ may(?=[.,]| \\d|$), on the \\d+(?:st|nd|rd|th)(?! of (?:each|every|the)), on \\d+[/.]\\d+, (?:is|are) (?:fixed|resolved|sorted)(?! at| for| by), any ?more, on (?:its|their) way, (?:refund|money|payment|funds) (?:is|are) in your, yesterday, tomorrow, tonight, this (?:morning|afternoon|evening|week|month), (?:last|next) (?:night|week|month|${DAY}), just now, ago
      (?:on|by|since|this) ${DAY}(?! to| and| through| from|\\s*-), \\d+(?:st|nd|rd|th)? (?:of )?${MONTH}, ${MONTH} \\d+, in your case, on this occasion, as a (?:one-off|gesture|goodwill)
      i (?:can(?:not|'t)? |do not |don't )?(?:see|confirm|find), we can (?:see|confirm), (?:our|my) (?:records|system|logs?) (?:shows?|says?), looking at your, according to our
      (?:your ${THING}(?:is|are)|(?:it|they|yours|one|replacement|money|refund|parcel|order)(?: is| are|'s|'re)|you(?: are|'re)) (?:now|still|already|currently|back(?! within)|ready(?! to use)|on (?:its|their|the) way|on hold|in transit|in the (?:post|mail|queue)|out for|with (?:the|our)|at (?:the|our)|being|waiting|due|overdue|pending|stuck|held|delayed|scheduled|booked|(?:un)?blocked|(?:un)?locked|(?:un)?frozen|suspended|(?:in)?active|approved|verified|cancell?ed|closed|complete|confirmed|under review|overdrawn|number|[£$€]?\\d\\S*)
      you (?:currently|now|still) (?:have|owe), (?:you|we) owe, no longer exists?, you(?: are|'re) on the, your ${THING}(?:stands at|comes to|currently|now|expires on|ends in), ending (?:in )?\\d+, should (?:now|work (?:again|now)), works? again`,
  },
  cs: CZECH,
  sk: CZECH,
  de: {
    supposed: "(?:wenn|falls|sobald|sofern|nachdem|ob|dass)(?: [^,;:]*)",
    file: "anbei, anhang, beigefugt, angehangt",
    action:
      "(?:ich habe|habe ich|wir haben|haben wir) .*(?!geoffnet|geschlossen)(?<!\\p{L})(?:\\p{L}*ge\\p{L}+(?:t|en)|\\p{L}+iert|(?:er|ver|be|ent|uber)\\p{L}+(?:t|en)), erledigt",
    event:
      "wurden?, war(?:en)?(?! (?:werden|sind)), worden, (?:ist|sind|hat) .*(?:\\p{L}*ge(?:gangen|kommen|troffen|laufen|schlagen)|verlassen)",
    state: "heute, gestern, morgen, soeben, gerade, bereits, unterwegs, derzeit, ich sehe, ihr\\p{L}* \\S+ betragt",
  },
  fr: {
    supposed: "(?:si|lorsque|quand|des que|une fois)(?: [^,;:]*)",
    file: "ci-jointe?s?, pieces? jointes?",
    action:
      "j'ai, nous avons, (?:je|nous) (?:\\S+ )?(?:viens|venons) d\\S*, (?:je|nous) (?:l'|les |vous )(?:ai|avons), c'est fait",
    event: "(?:a|ont) (?:bien |deja )?ete, etait, (?:est|sont) (?:bien )?(?:parti|arrive)e?s?",
    state: "aujourd'hui, hier, demain, ce matin, actuellement, en route, je vois, votre \\S+ est de",
  },
  es: {
    supposed: "(?:si|cuando|una vez)(?: [^,;:]*)",
    file: "adjunt\\p{L}+",
    action: "(?:he|hemos) \\p{L}+(?:ado|ido|to|cho), acab(?:o|amos) de",
    event: "fue(?:ron)?, han? \\p{L}+(?:ado|ido), salio, llego",
    state: "hoy, ayer, manana, actualmente, en camino, ya esta, veo, su \\S+ es de",
  },
  ru: {
    supposed: "(?:если|когда|как только)(?: [^,;:]*)",
    file: "вложени\\p{L}+, прилага\\p{L}+, прикрепл\\p{L}+",
    action: "(?:я|мы) (?:\\S+ ){0,2}\\p{L}+л[аи]?, готово",
    event: "был[аои]?, (?:отправлен|отменен|заблокирован|зачислен|возвращен)[аоы]?",
    state: "сегодня, вчера, завтра, уже, в пути, вижу, ваш\\p{L}* \\S+ составляет",
  },
};

const KINDS = ["file", "action", "event", "state"] as const;
const GRAMMARS = new Map(
  Object.entries(PATTERNS).map(([language, patterns]) => [
    language,
    {
      supposed: new RegExp(anyOf(patterns.supposed), "gu"),
      habitual: patterns.habitual ? anyOf(patterns.habitual) : undefined,
      bare: patterns.bare ? anyOf(patterns.bare) : undefined,
      kinds: KINDS.map((kind) => ({ kind, pattern: anyOf(patterns[kind]) })),
    },
  ]),
);

/** In any other language, nothing can tell a general answer from one customer's news. */
export const canJudge = (language: string) => GRAMMARS.has(language);

/** General answers are in the present or the imperative. This errs towards finding a sentence particular. `looksUp` says that it holds a value from a table. */
export function particularIn(sentence: string, language: string, looksUp = false): Particular | undefined {
  const grammar = GRAMMARS.get(language);
  if (!grammar) return undefined;
  const whole = fold(sentence).replaceAll("’", "'");
  const stated = whole.replace(grammar.supposed, "");
  const found = grammar.kinds.find(({ kind, pattern }) => pattern.test(kind === "file" ? whole : stated))?.kind;
  const promises = found === "action" && /will|'ll/.test(stated);
  if (found === "file" || (found === "action" && !promises)) return found;
  if (promises && /^we.* (?:when|once|if|as soon as) /.test(whole)) return undefined;
  // "It was sent on [date]" is true of whoever has a date in that column.
  if (found === "event" && looksUp) return undefined;
  // Only its own clause is made a rule by "usually": "Cards usually take a week, and yours left today."
  if (grammar.habitual?.test(whole)) {
    const others = whole.split(/[,;:] | and | but /).filter((clause) => !grammar.habitual?.test(clause));
    return others.map((clause) => particularIn(clause, language, looksUp)).find(Boolean);
  }
  // "Your address is updated", with nothing to make it a rule.
  return found ?? (grammar.bare?.test(whole) && !looksUp ? "state" : undefined);
}
