import { clip, oneLine, wordsOf } from "#platform/base/text.ts";

export interface Passage {
  title: string;
  text: string;
}

/** About 200 tokens, so that several fit in a small context. */
const LONGEST_PASSAGE = 800;
/** What the encoder reads at once, with room for a title. */
const LONGEST_PART = 420;
const LONGEST_TITLE = 200;
/** From the best place to cut a text to the worst. A hyphenated word stays together. */
const BREAKS = [/(?<=[^-‐]\n\n)/, /(?<=[^-‐\n]\n)/, /(?<=[.!?] )/, /(?<= )/, /(?:)/u];

/** Cuts a document at its Markdown headings, and long sections at paragraphs, lines or sentences. */
export function passagesOf(document: Passage): Passage[] {
  const passages = sectionsOf(document).flatMap(({ title, text }) =>
    pieces(text, BREAKS).map((piece) => ({ title, text: piece.trim() })),
  );
  const filled = passages.filter(({ text }) => text);
  // A note may be nothing but headings.
  return filled.length > 0 ? filled : pieces(document.text, BREAKS).map((text) => ({ title: document.title, text }));
}

/** The texts that stand for a passage before the encoder. */
export function partsOf({ title, text }: Passage): string[] {
  return pieces(text, BREAKS, LONGEST_PART).map((part) => `${title.slice(-80)}. ${part}`);
}

function sectionsOf({ title, text }: Passage): Passage[] {
  let section = { title, text: "" };
  const sections = [section];
  const headings: string[] = [];
  let inCode = false;
  for (const line of text.split("\n")) {
    if (line.startsWith("```")) inCode = !inCode;
    const [, marks, heading] = (!inCode && /^(#{1,6}) +(\S.*)/.exec(line)) || [];
    if (!marks || !heading) {
      section.text += `${line}\n`;
      continue;
    }
    headings.length = marks.length;
    headings[marks.length - 1] = clip(oneLine(heading), LONGEST_TITLE);
    section = { title: pathOf([title, ...headings.filter(Boolean)]), text: "" };
    sections.push(section);
  }
  return sections;
}

/** A file's first heading often repeats its name, and spells it better. */
function pathOf(names: string[]): string {
  return [...new Map(names.map((name) => [wordsOf(name).join(" "), name])).values()].join(" › ");
}

function pieces(text: string, [separator, ...finer]: RegExp[], longest = LONGEST_PASSAGE): string[] {
  if (text.length <= longest || !separator) return [text];
  const packed = [""];
  for (const part of text.split(separator).flatMap((part) => pieces(part, finer, longest))) {
    if ((packed.at(-1) ?? "").length + part.length > longest) packed.push(part);
    else packed[packed.length - 1] += part;
  }
  return packed;
}
