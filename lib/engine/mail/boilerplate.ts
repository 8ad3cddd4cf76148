import { isPersonal, NOTICES, plain, REQUEST } from "./boilerplate-words.ts";
import { signatureLines } from "./signature.ts";

/** Nobody types this much, and it bounds the time that the patterns take. */
const LONGEST_TEXT = 100_000;

/** After a sentence, or after a line too short to have been wrapped. */
const SENTENCE_END =
  /(?<=[.!?] )(?![\p{Ll} \n])|(?<=[.!?。>)\]] ?\n|(?:^|\n).{0,55}\n)|(?<=\n)(?=\p{Lu}\p{Ll}* \p{Ll}|\p{Lu}{4}|[Pp]\.? ?[Ss]\b)/u;

/**
 * Takes out banners, legal footers and the signature. The sender's name stays, and so does every sentence that asks
 * something or is in the first person, wherever it stands.
 */
export function splitBoilerplate(text: string, senderName: string): { written: string; boilerplate: string } {
  if (text.length > LONGEST_TEXT) return { written: text, boilerplate: "" };
  const notices: string[] = [];
  const lines = text
    .split(/\n{2,}/)
    .map((paragraph, position) => withoutNotices(paragraph, position === 0, notices))
    .join("\n\n")
    .split("\n");
  const signature = signatureLines(lines, senderName);
  return {
    written: lines.filter((_, at) => !signature.has(at)).join("\n"),
    boilerplate: [lines.filter((_, at) => signature.has(at)).join("\n"), ...notices].join("\n\n"),
  };
}

function withoutNotices(paragraph: string, isFirst: boolean, taken: string[]): string {
  // A heading such as "Disclaimer" counts only as a whole line.
  const heading = /^.{8,40}(?=\n)/.exec(paragraph)?.[0];
  const folded = (heading ? [paragraph, heading] : [paragraph]).map(plain);
  const notices = NOTICES.filter(({ opens }) => folded.some((text) => opens.test(text)));
  if (notices.length === 0) return paragraph;
  const sentences = paragraph.split(SENTENCE_END).map((text) => ({ text, words: plain(text), isNotice: false }));
  for (const { opens, continues, fillsLine } of notices) {
    const first = sentences.findIndex(({ words }) => opens.test(words));
    let last = sentences.findLastIndex(({ words }) => opens.test(words) || continues.test(words));
    // The rest of the line goes too, unless the mail begins with it or goes on to a request.
    const goesOn = () => fillsLine || (!isFirst && !REQUEST.test(sentences[last + 1]?.words ?? ""));
    while (sentences[last]?.text.endsWith(" ") && goesOn()) last++;
    if (first >= 0)
      for (const sentence of sentences.slice(first, last + 1)) sentence.isNotice = !isPersonal(sentence.words);
  }
  const joined = (wanted: boolean) => sentences.map(({ text, isNotice }) => (isNotice === wanted ? text : "")).join("");
  taken.push(joined(true));
  return joined(false).trimEnd();
}
