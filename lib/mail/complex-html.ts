import { Parser } from "htmlparser2";

const MAX_DEPTH = 300;
const MAX_TAGS = 100_000;
const MAX_TEXT_LENGTH = 2_000_000;
/** Each level of these indents every line inside it again. */
const INDENTING = new Set(["blockquote", "ul", "ol"]);
const INDENT_WEIGHT = 10;

/**
 * HTML parsers take quadratic time on deep nesting, and tree walkers overflow the stack or the heap. Past a size that
 * no real layout needs, only `flatText` is safe.
 */
export function isTooComplex(html: string): boolean {
  let depth = 0;
  let tags = 0;
  let textLength = 0;
  const isOver = () => depth > MAX_DEPTH || tags > MAX_TAGS || textLength > MAX_TEXT_LENGTH;
  const weightOf = (name: string) => (INDENTING.has(name) ? INDENT_WEIGHT : 1);
  let over = false;
  function check(): void {
    over ||= isOver();
    if (over) parser.pause();
  }
  function count(): void {
    tags++;
    check();
  }
  const parser = new Parser(
    {
      onopentagname(name) {
        depth += weightOf(name);
        count();
      },
      onclosetag(name) {
        depth -= weightOf(name);
      },
      oncomment: count,
      onprocessinginstruction: count,
      ontext(text) {
        textLength += text.length;
        check();
      },
    },
    { decodeEntities: false },
  );
  parser.write(html);
  return over;
}

/** The words and line breaks without the structure, in linear time. */
export function flatText(html: string): string {
  // Tags that cannot have children cannot nest.
  const flat = html
    .replace(/<(?:p|div|tr|li|h\d|blockquote|pre)(?=[\s/>])/gi, "<br")
    .replace(/<t[dh](?=[\s/>])/gi, " <wbr")
    .replace(/<\/?(?!(?:style|script|title|w?br)[\s/>])[a-z][^\s/<>]*/gi, "<wbr");
  const pieces: string[] = [];
  let hidden = false;
  new Parser({
    onopentagname(name) {
      hidden = name !== "br" && name !== "wbr";
      if (name === "br" && pieces.at(-1) !== "\n") pieces.push("\n");
    },
    onclosetag() {
      hidden = false;
    },
    ontext(text) {
      if (!hidden) pieces.push(text);
    },
  }).end(flat);
  return pieces.join("").trim();
}
