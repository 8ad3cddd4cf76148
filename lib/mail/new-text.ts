/** Longer lines are prose. The bound also keeps the patterns below cheap on any input. */
const MAX_MARKER_LENGTH = 400;

const WROTE =
  /(?:^|[\s>,])(?:wrote|writes|napsala?|nap[ií]sala?|napisała?|pisze|píše|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|kirjoitti|írta|написала?|пишет)(?![\p{L}])/iu;
const OPENS_WITH_DATE =
  /^(?:(?:On|Dne|Dňa|Am|Le|El|Il|Em|Op|Den|W dniu|Dnia|po|út|st|čt|pá|so|ne)[ ,]|\d[\d./-]{7}).*\d:\d\d/;
const DATE_AND_ADDRESS = /^\d[\d./-]{7,10}[ ,][^@]*@.*>:?$/;
const ORIGINAL_MESSAGE =
  /^-{2,} ?(?:original (?:message|e-?mail)|reply message|původní (?:zpráva|e-?mail)|p[uô]vodn[ií]? ?(?:zprava|e-?mail)|pôvodná správa|ursprüngliche nachricht|original-nachricht|message d'origine|mensaje original|messaggio originale|wiadomość oryginalna|oryginalna wiadomość) ?-{2,}$/i;
const FORWARDED_MESSAGE =
  /^-* ?(?:(?:begin )?forwarded message|přeposlan[áý] (?:zpráva|e-?mail)|začátek přeposílané zprávy|weitergeleitete nachricht)/i;
const FROM_FIELD = /^\*?(?:From|Od|Von|De|Da|Van|Från|Fra|От) ?:\*? ?\S/;
const DATE_FIELD =
  /^\*?(?:Sent|Date|Odesláno|Odoslané|Datum|Dátum|Gesendet|Envoyé|Enviado|Inviato|Verzonden|Wysłano|Data|Отправлено) ?:/;
const SUBJECT_FIELD = /^\*?(?:Subject|Předmět|Predmet|Betreff|Objet|Asunto|Oggetto|Onderwerp|Temat|Тема|To|Komu|An) ?:/;
const RULE = /^[-_]{10,}$/;

/**
 * The body without quoted mail. Answers between and below quoted lines stay. So does what a forward carries, because
 * that is the matter at hand.
 */
export function newTextOf(text: string, isReply: boolean): string {
  const lines = text.split("\n");
  const kept: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    if (isQuoted(line)) continue;
    const marker = markerAt(lines, at);
    if (marker === "") {
      if (kept.at(-1)) kept.push("");
      continue;
    }
    if (FORWARDED_MESSAGE.test(marker)) return [...kept, ...lines.slice(at)].join("\n").trim();
    const length = introductionLength(lines, at, marker);
    if (length === 0) kept.push(line);
    else if (isQuoted(nextFilled(lines, at + length))) at += length - 1;
    // An unmarked quote runs to the end. With nothing above it, the answer must be somewhere inside.
    else if (
      kept.length > 0 &&
      startsUnmarkedQuote(
        lines
          .slice(at, at + length)
          .join(" ")
          .trim(),
        isReply,
      )
    )
      break;
    else kept.push(line);
  }
  while (kept.length > 0 && (kept.at(-1) === "" || RULE.test(kept.at(-1) ?? ""))) kept.pop();
  return kept.join("\n").trim();
}

/** How many lines from here introduce a quote; 0 when none do. */
function introductionLength(lines: string[], at: number, line: string): number {
  if (ORIGINAL_MESSAGE.test(line) || isHeaderBlock(lines, at, line) || isAttribution(line)) return 1;
  // Mail programs wrap a long "On … wrote:".
  if (!OPENS_WITH_DATE.test(line) || /[.!?]$/.test(line) || isQuoted(lines[at + 1] ?? "")) return 0;
  const next = markerAt(lines, at + 1);
  return !OPENS_WITH_DATE.test(next) && isAttribution(`${line} ${next}`) ? 2 : 0;
}

function isAttribution(line: string): boolean {
  return (line.endsWith(":") && WROTE.test(line)) || DATE_AND_ADDRESS.test(line);
}

function startsUnmarkedQuote(introduction: string, isReply: boolean): boolean {
  // Contact forms lay a first message out just like a quote: "From: … Date: …", or "Jane wrote:".
  if (!isReply) return ORIGINAL_MESSAGE.test(introduction);
  // "The courier wrote:" is the sender's own prose; a mail program also names a time or an address.
  return !isAttribution(introduction) || /\d:\d\d|@/.test(introduction);
}

function isHeaderBlock(lines: string[], at: number, line: string): boolean {
  if (!FROM_FIELD.test(line)) return false;
  const following = [1, 2, 3, 4, 5, 6].map((offset) => markerAt(lines, at + offset));
  return following.some((next) => DATE_FIELD.test(next)) && following.some((next) => SUBJECT_FIELD.test(next));
}

function markerAt(lines: string[], at: number): string {
  const line = lines[at]?.trim() ?? "";
  return line.length > MAX_MARKER_LENGTH ? "…" : line;
}

function nextFilled(lines: string[], from: number): string {
  return lines.slice(from, from + 4).find((line) => line.trim() !== "") ?? "";
}

function isQuoted(line: string): boolean {
  return /^ {0,3}>/.test(line);
}
