// Formatting is data, never markup: no text can become a tag or a link by what it says.

interface Span {
  text: string;
  bold?: true;
  /** An address that `isLink`. */
  link?: string;
}

export interface Line {
  /** Makes it an item of a list. */
  list?: "bullets" | "numbers";
  spans: Span[];
}

export function isLink(address: string): boolean {
  return /^(?:https?:\/\/|mailto:|tel:)[^\s\p{C}<>"]+$/iu.test(address) && URL.canParse(address);
}

export function linesOf(text: string): Line[] {
  return text.split(/\r\n?|\n/).map((line) => ({ spans: line ? [{ text: line }] : [] }));
}

/** Null where nothing is formatted, so that such a mail stays plain. */
export function ifFormatted(lines: Line[]): Line[] | null {
  return lines.some(({ list, spans }) => list || spans.some(({ bold, link }) => bold || link)) ? lines : null;
}

/** Neighbours of one kind: the items of a list, or ordinary lines. */
export function blocksOf(lines: Line[]): Line[][] {
  return runsOf(lines, ({ list }) => list);
}

/** Neighbours with one link, or with none. `hidden` is an address that their words do not show. */
export function linksOf(spans: Span[]) {
  return runsOf(spans, ({ link }) => link).map((run) => {
    const [link, words] = [run[0]?.link, run.map(({ text }) => text).join("")];
    const bare = (address: string) => address.replace(/^(?:https?:\/\/|mailto:|tel:)|\/$/gi, "");
    return { spans: run, words, link, hidden: link && bare(link) !== bare(words) ? link : undefined };
  });
}

/** The plain part. It names every link's address, so whatever checks a draft's text checks those too. */
export function plainTextOf(lines: Line[]): string {
  const written = ({ list, spans }: Line, at: number) =>
    (list === "numbers" ? `${at + 1}. ` : list ? "- " : "") +
    linksOf(spans)
      .map(({ words, hidden }) => (hidden ? `${words} (${hidden})` : words))
      .join("");
  return blocksOf(lines)
    .flatMap((block) => block.map(written))
    .join("\n");
}

export function htmlOf(lines: Line[]): string {
  return blocksOf(lines)
    .map((block) => {
      const list = block[0]?.list;
      const item = list ? "li" : "div";
      const items = block.map(({ spans }) => `<${item}>${inlineHtml(spans) || "<br>"}</${item}>`).join("\n");
      const tag = list === "numbers" ? "ol" : "ul";
      return list ? `<${tag}>\n${items}\n</${tag}>` : items;
    })
    .join("\n");
}

function inlineHtml(spans: Span[]): string {
  // HTML would fold a run of spaces into one.
  const spaced = (text: string) => escaped(text).replace(/(?<=^| ) (?= )|(?<= ) /g, "&nbsp;");
  return linksOf(spans)
    .map(({ spans, link }) => {
      const words = spans.map(({ text, bold }) => (bold ? `<b>${spaced(text)}</b>` : spaced(text))).join("");
      return link && isLink(link) ? `<a href="${escaped(link)}">${words}</a>` : words;
    })
    .join("");
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function runsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run?.[0] && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
