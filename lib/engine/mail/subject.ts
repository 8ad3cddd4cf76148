import { oneLine, wordsOf } from "#platform/base/text.ts";

const labels = (names: string) => new RegExp(`^(?:${names})(?:\\[\\d+\\]|\\(\\d+\\))? ?[:：] ?`, "iu");
const REPLY = labels("re|r|aw|sv|odp|odpověď|antw|res|rif|vá|ynt|atb|απ|отв|ответ|回复|回覆|答复|返信|회신|답장");
/** "VS" is a forward in Danish and Norwegian, and a reply in Finnish; the quoted mail's author tells which. */
const FORWARD = labels(
  "fwd?|wg|tr|pd|přep|přeposlat|vb|vs|vl|fs|rv|enc|i|doorst|továbbítás|[iİ]lt|πρθ|пересл|转发|轉寄|転送|전달",
);

const BRACKETED =
  /\[[^[\]]{1,80}\]|\{[^{}]{1,80}\}|\([^()]{1,80}\)|【[^【】]{1,80}】|<[^<>]{1,80}>|\*{1,9}[^*]{1,80}\*{1,9}/u;
const LEADING_TAG = new RegExp(
  `^[\\p{So}\\ufe0f! ]{0,6}(?:(${BRACKETED.source})(?: ?[:-])?|([\\p{L} -]{3,30}?)(?::| -)) ?`,
  "u",
);
const TRAILING_TAG = new RegExp(` (${BRACKETED.source})$`, "u");
const SPAM_WORD = /^(?:spam|junk|phish(?:ing)?)$/;
const GATEWAY_WORD =
  /^(?:ext|e[xs]tern\p{L}{0,4}|ekstern\p{L}?|zewnetrzn\p{L}|ulkoinen|kulso|внешн\p{L}+|外部\p{L}*|outside|spam|junk|phish(?:ing)?|bulk|caution|suspicious|unverified|untrusted|unscanned|secure|encrypted)$/u;
const FILLER_WORD =
  /^(?:e|e?mail|message|sender|source|origin|use|from|warning|possible|probable|probably|potential|suspected|likely|marked|as|low|medium|high|score|posta|zprava|odesilatel|absender|\d{1,2})$/;

/** A mail program stacks far fewer. */
const MOST_LABELS = 40;

type Label = "reply" | "forward" | "tag" | "spam";

/** The subject as its author typed it: without "Re:", "Fwd:" and the tags that gateways add. */
export function baseSubject(subject: string): string {
  return readSubject(subject).rest;
}

/** Only without the tags, which could hide another program's label. */
export function untaggedSubject(subject: string): string {
  return readSubject(subject, ["tag", "spam"]).rest;
}

export function replySubject(subject: string): string {
  return `Re: ${readSubject(subject, ["tag", "spam", "reply"]).rest}`.trimEnd();
}

export function forwardSubject(subject: string): string {
  return `Fwd: ${readSubject(subject, ["tag", "spam", "forward"]).rest}`.trimEnd();
}

export function isReplySubject(subject: string): boolean {
  return outermostLabel(subject) === "reply";
}

export function isForwardSubject(subject: string): boolean {
  return outermostLabel(subject) === "forward";
}

/** In "Re: [SPAM] …" it was our own mail that their server marked. */
export function isSpamSubject(subject: string): boolean {
  return readSubject(subject, ["tag", "spam"]).found.includes("spam");
}

/** Without a leading tag of any wording, such as a list's name or a ticket's number. */
export function afterBrackets(subject: string): string {
  const [whole = "", bracketed] = LEADING_TAG.exec(subject) ?? [];
  return bracketed ? afterBrackets(subject.slice(whole.length)) : subject;
}

function outermostLabel(subject: string): Label | undefined {
  return readSubject(afterBrackets(untaggedSubject(subject)), ["reply", "forward"]).found[0];
}

function readSubject(subject: string, wanted?: Label[]): { found: Label[]; rest: string } {
  const found: Label[] = [];
  let rest = oneLine(subject);
  for (let next = labelAt(rest); next && found.length < MOST_LABELS; next = labelAt(rest)) {
    if (wanted && !wanted.includes(next.label)) break;
    found.push(next.label);
    rest = rest.slice(next.length);
  }
  const last = TRAILING_TAG.exec(rest);
  return { found, rest: last && isGatewayTag(last[0]) ? rest.slice(0, last.index) : rest };
}

function labelAt(text: string): { label: Label; length: number } | undefined {
  const reply = REPLY.exec(text);
  if (reply) return { label: "reply", length: reply[0].length };
  const forward = FORWARD.exec(text);
  if (forward) return { label: "forward", length: forward[0].length };
  const [tag, bracketed] = LEADING_TAG.exec(text) ?? [];
  if (!tag) return undefined;
  const rest = text.slice(tag.length);
  // A mail program puts its label first, so whatever stands before one came later. A number may be a reference.
  const addedLater = bracketed && !/\d/.test(tag) && (REPLY.test(rest) || FORWARD.test(rest));
  if (!addedLater && !isGatewayTag(tag)) return undefined;
  const isSpam = wordsOf(tag).some((word) => SPAM_WORD.test(word));
  // "Spam: stop sending it" is a customer's complaint.
  if (isSpam && !bracketed && tag !== tag.toUpperCase()) return undefined;
  return { label: isSpam ? "spam" : "tag", length: tag.length };
}

/** "[External sender]" is one, and "[External drive]" is not. */
function isGatewayTag(tag: string): boolean {
  const words = wordsOf(tag);
  const others = words.filter((word) => !GATEWAY_WORD.test(word));
  if (others.length === words.length) return false;
  const shouted = /^\W*[[{]/.test(tag) && tag === tag.toUpperCase() && !/\d{3}/.test(tag);
  return shouted || others.every((word) => FILLER_WORD.test(word));
}
