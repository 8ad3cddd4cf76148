import { fold } from "#platform/base/text.ts";
import { isAmong } from "./address.ts";
import type { HeaderIndex } from "./headers.ts";
import type { Automation } from "./mail.ts";
import type { Parties } from "./parties.ts";
import { isSentForPerson } from "./sent-for-person.ts";
import { afterBrackets, isReplySubject, untaggedSubject } from "./subject.ts";

export interface Evidence {
  headers: HeaderIndex;
  parties: Parties;
  subject: string;
  text: string;
  /** The media type of each attachment. */
  partTypes: string[];
  /** Our addresses and groups. */
  own: readonly string[];
  /** The senders of our own contact forms. */
  forms: readonly string[];
}

function anyOf(...phrases: string[]): string {
  return `(?:${fold(phrases.join("|"))})`;
}

const DAEMON = /(?:^|[\s<"])(?:mailer[-_. ]?daemon|mail[-_.]?daemon|post[-_]?master)(?:[@>"\s]|$)|^<>$|\s<>$/i;
const NO_REPLY =
  /(?:^|[-_.+])(?:no[-_.]?(?:reply|replies|response)|do?[-_.]?no?t[-_.]?(?:reply|respond)|neodpovid(?:at|ejte|ej)|neodpoved(?:at|ajte)|nie[-_.]?odpowiadaj|nicht[-_.]?antworten|ne[-_.]?pas[-_.]?repondre)(?:[-_.+\d][^@]*)?@|^(?:bounces?|auto[-_.]?(?:reply|responder))(?:[-_.+][^@]*)?@|-bounces?(?:\+[^@]*)?@|@no-?reply\./;

/** Labels that only a program puts before a subject. */
const AUTO_REPLY_LABEL = anyOf(
  "auto(?:matic|mated)?[- ]?(?:reply|response?|responder|answer)",
  "automatická (?:odpověď|odpoveď)",
  "automatische antwort|abwesenheitsnotiz",
  "automatyczna odpowiedź|odpowiedź automatyczna|autoodpowiedź",
  "réponse automatique|respuesta automática|risposta automatica|resposta automática",
  "automatisch antwoord|automatiskt svar|automatisk svar|autosvar|automaattinen vastaus|automatikus válasz",
  "автоответ|автоматический ответ|автоматична відповідь|自動応答|自動返信|自动回复|自動回覆",
);
/** People write these too ("Out of office chairs?"), so they count only as a whole label. */
const ABSENCE_LABEL = anyOf(
  "out of (?:the )?office(?: auto ?reply| reply| notification| notice| message)?|ooo|vacation (?:reply|response)",
  "(?:jsem )?mimo kancelář|mimo kancelárie|(?:oznámení o |zpráva o )?nepřítomnosti?(?: v kanceláři)?",
  "abwesend|nicht im büro|poza biurem|absence du bureau|absente?|fuera de la oficina|fuori sede|afwezig",
);
const AUTO_REPLY_SUBJECT = new RegExp(
  `^[[(*]* ?(?:${AUTO_REPLY_LABEL}(?:$| ?[^\\p{L} ]| (?:from|to|re|od|na|von)\\b)|${ABSENCE_LABEL} ?(?:$|[:\\])!]|- |re:|(?:until|till|from|do|od|bis) ))` +
    `|[[(](?:${AUTO_REPLY_LABEL}|${ABSENCE_LABEL})[\\])]$|^(?:auto: )?[^:]{1,60} is out of (?:the )?office\\.?(?:$| \\()`,
  "u",
);
/** Too common to count alone ("Auto" is also a car), but a person who answers writes "Re:", or names a topic. */
const AWAY_SUBJECT =
  /^(?:auto:|(?:away|absence|(?:on )?(?:vacation|holiday|leave)|out of (?:the )?office|dovolena|dovolenka|urlaub|urlop)(?:$| ?[^\p{L} ]| (?:until|till|from|on|this|today|notice|reply|message|do|od|bis|vom)\b))/u;
const BOUNCE_SUBJECT = new RegExp(
  `^${anyOf(
    "(?:undeliverable|undelivered)(?: mail| message)?(?::|$| returned)|returned mail(?::|$)|failure notice$",
    "delivery status notification|mail delivery (?:failed|failure|system)|mail system error|delivery failure: ",
    "(?:nedoručitelné|nedoručiteľné|unzustellbar|non remis|no se puede entregar|niedostarczalne|onbestelbaar) ?:",
  )}`,
);
const REPORT_SUBJECT = /^(?:report domain:|complaint about message from \d)/;
const RECEIPT_SUBJECT = /^(?:read|not read|precteno|neprecteno|gelesen|delivered|doruceno|return receipt[^:]*):/;
const FAILED_DELIVERY =
  /\b[45]\d\d[ -]#?[45]\.\d{1,3}\.\d|\b55[0-4][ :-][^\n]{0,100}(?:user|mailbox|recipient)|(?:message|e?-?mail)[^\n]{0,80}(?:could ?n[o']t be|was not) delivered|could not be delivered to:? <?\S{1,64}@/i;
const AUTO_REPLY_HEADERS = ["x-autoreply", "x-autorespond", "x-autoresponder", "x-autoreply-from", "x-mail-autoreply"];
const LIST_HEADERS = ["list-id", "list-post", "mailing-list", "x-mailing-list", "x-mlserver"];

/** Why no program may answer this mail, or null when a person seems to have written it. */
export function automationOf(evidence: Evidence): Automation | null {
  const { headers, parties, own } = evidence;
  const subject = fold(untaggedSubject(evidence.subject).slice(0, 300));
  const submitted = keywordOf(headers, "auto-submitted");
  const precedence = keywordOf(headers, "precedence") || keywordOf(headers, "x-precedence");
  const nullSender = /^(?:<\s*>$|<?mailer-daemon)/i.test(headers.get("return-path") ?? "");
  const marked = nullSender || (submitted !== "" && submitted !== "no");

  const report = reportOf(evidence, subject, marked);
  if (report) return report;
  if (isOwn(evidence)) return "own";
  if (submitted === "auto-replied" || precedence === "auto_reply" || hasAutoReplyHeader(headers)) return "auto-reply";
  const answers = headers.has("in-reply-to");
  if (AUTO_REPLY_SUBJECT.test(subject) || AUTO_REPLY_SUBJECT.test(afterBrackets(subject))) return "auto-reply";
  if (answers && (marked || AWAY_SUBJECT.test(afterBrackets(subject)))) return "auto-reply";
  // The target counts, not From: a contact form writes from a no-reply address on a customer's behalf.
  const target = parties.replyTo?.address ?? "";
  if (!isAmong(target, own) && isSentForPerson(evidence, isNoReply(target))) return null;
  if (marked) return "no-reply";
  if (isBulk(evidence, precedence)) return "bulk";
  return isAmong(target, own) ? "own" : isNoReply(target) ? "no-reply" : null;
}

/** Nobody reads what is sent there. */
export function isNoReply(address: string): boolean {
  return NO_REPLY.test(address) || DAEMON.test(address);
}

function isBulk({ headers, parties, subject }: Evidence, precedence: string): boolean {
  // Our own groups put list headers on a customer's mail.
  if (parties.relayed) return false;
  if (["bulk", "junk", "list"].includes(precedence) || LIST_HEADERS.some((name) => headers.has(name))) return true;
  // Sales and helpdesk programs offer to unsubscribe even in a reply that a person typed.
  return headers.has("list-unsubscribe") && !(headers.has("in-reply-to") && isReplySubject(subject));
}

function reportOf(
  { headers, parties, text, partTypes }: Evidence,
  subject: string,
  marked: boolean,
): Automation | null {
  const type = headers.get("content-type")?.toLowerCase() ?? "";
  if (type.startsWith("multipart/report")) {
    return /feedback-report|disposition-notification|tlsrpt/.test(type) ? "report" : "bounce";
  }
  if (headers.has("x-hmxmroriginalrecipient") || REPORT_SUBJECT.test(subject)) return "report";
  if (marked && RECEIPT_SUBJECT.test(subject)) return "report";
  if (headers.has("x-failed-recipients") || DAEMON.test(headers.get("from")?.slice(0, 300) ?? "")) return "bounce";
  // A customer may call a lost parcel "Undeliverable" or paste a server's error, so these count only in pairs.
  const fromProgram = marked || NO_REPLY.test(parties.replyTo?.address ?? "");
  const titled = BOUNCE_SUBJECT.test(subject);
  if (titled && (marked || partTypes.includes("message/delivery-status"))) return "bounce";
  return (titled || fromProgram) && FAILED_DELIVERY.test(text.slice(0, 4000)) ? "bounce" : null;
}

/** Our own address in From with a stranger in Reply-To is a contact form, unless the mail is itself a reply. */
function isOwn({ headers, parties, own }: Evidence): boolean {
  if (!parties.from || !isAmong(parties.from.address, own)) return false;
  return headers.has("in-reply-to") || parties.replyTo?.address === parties.from.address;
}

function hasAutoReplyHeader(headers: HeaderIndex): boolean {
  return (
    AUTO_REPLY_HEADERS.some((name) => headers.has(name) && keywordOf(headers, name) !== "no") ||
    keywordOf(headers, "x-apple-action") === "vacation" ||
    keywordOf(headers, "delivered-to") === "autoresponder"
  );
}

/** The value without its parameters and comments. */
function keywordOf(headers: HeaderIndex, name: string): string {
  return (
    headers
      .get(name)
      ?.toLowerCase()
      .split(/[\s;(]/, 1)[0] ?? ""
  );
}
