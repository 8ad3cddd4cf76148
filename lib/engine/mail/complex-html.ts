import { Parser, Tokenizer } from "htmlparser2";

const MAX_DEPTH = 300;
const MAX_TAGS = 100_000;
const MAX_TEXT_LENGTH = 2_000_000;
/** Each level of these makes the text converter go over everything inside it again. */
const WEIGHTS = new Map([
  ["blockquote", 10],
  ["ul", 10],
  ["ol", 10],
  ["a", 50],
]);
const BREAKING = /^(?:br|p|div|tr|li|h\d|blockquote|pre)$/i;
const HIDDEN = /^(?:style|script|title)$/i;
const CELL = /^t[dh]$/i;

/**
 * HTML parsers take quadratic time on deep nesting, and tree walkers overflow the stack or the heap. Past a size that
 * no real layout needs, only `flatText` is safe.
 */
export function isTooComplex(html: string): boolean {
  let depth = 0;
  let tags = 0;
  let textLength = 0;
  let over = false;
  const weightOf = (name: string) => WEIGHTS.get(name) ?? 1;
  function check(): void {
    over ||= depth > MAX_DEPTH || tags > MAX_TAGS || textLength > MAX_TEXT_LENGTH;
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
  const pieces: string[] = [];
  let hidden = false;
  const add = (text: string) => hidden || pieces.push(text);
  const ignore = () => {};
  // Unlike the parser, the tokenizer keeps no stack of open tags.
  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        const name = html.slice(start, end);
        hidden = HIDDEN.test(name);
        if (CELL.test(name)) add(" ");
        if (BREAKING.test(name) && pieces.at(-1) !== "\n") add("\n");
      },
      onclosetag() {
        hidden = false;
      },
      ontext: (start, end) => add(html.slice(start, end)),
      ontextentity: (codePoint) => add(String.fromCodePoint(codePoint)),
      onattribdata: ignore,
      onattribentity: ignore,
      onattribend: ignore,
      onattribname: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return pieces.join("").trim();
}
