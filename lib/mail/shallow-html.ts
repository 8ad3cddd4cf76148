import { Parser } from "htmlparser2";

const MAX_DEPTH = 300;
/** Each level of these indents every line inside it again. */
const INDENTING = new Set(["blockquote", "ul", "ol"]);
const INDENT_WEIGHT = 10;
const KEPT = /^(?:style|script|title|img)$/i;
const BREAKING = /^(?:p|div|br|tr|td|th|li|h\d|blockquote|pre)$/i;

/**
 * HTML parsers take quadratic time on deep nesting, and tree walkers overflow the stack. Past a depth that no real
 * layout needs, the words and line breaks stay and the structure goes.
 */
export function shallowHtml(html: string): string {
  if (!isTooDeep(html)) return html;
  return html.replace(/<\/?([a-z][^\s/<>]*)/gi, (tag, name: string) => {
    if (KEPT.test(name)) return tag;
    return BREAKING.test(name) && tag[1] !== "/" ? "<br" : "<wbr";
  });
}

function isTooDeep(html: string): boolean {
  let depth = 0;
  let tooDeep = false;
  const weightOf = (name: string) => (INDENTING.has(name) ? INDENT_WEIGHT : 1);
  const parser = new Parser(
    {
      onopentagname(name) {
        depth += weightOf(name);
        if (depth <= MAX_DEPTH) return;
        tooDeep = true;
        parser.pause();
      },
      onclosetag(name) {
        depth -= weightOf(name);
      },
    },
    { decodeEntities: false },
  );
  parser.write(html);
  return tooDeep;
}
