import { Marked, Renderer, type Token } from "marked";

export interface Surroundings {
  /** Where a link leads in the app. Without an address, its words are shown as plain text. */
  addressOf(link: string): string | undefined;
  /** In pixels of the page. */
  sizeOf(picture: string): { width: number; height: number } | undefined;
}

/** Markdown as HTML, with GitHub's anchors, so that one link works there and here. HTML in the source stays text. */
export function toHtml(markdown: string, { addressOf, sizeOf }: Surroundings): string {
  const anchorOf = anchors();
  const marked = new Marked({
    renderer: {
      html: ({ text }) => escaped(text),
      heading({ depth, tokens }) {
        return `<h${depth} id="${anchorOf(tokens)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      link({ href, tokens }) {
        const [address, words] = [addressOf(href), this.parser.parseInline(tokens)];
        return address ? `<a href="${escaped(address)}">${words}</a>` : words;
      },
      // A phone shrinks a picture, so each one also opens by itself.
      image({ href, text }) {
        const [address, size] = [escaped(addressOf(href) ?? ""), sizeOf(href)];
        if (!address || !size) return escaped(text);
        const picture = `<img src="${address}" alt="${escaped(text)}" width="${size.width}" height="${size.height}">`;
        return `<a href="${address}">${picture}</a>`;
      },
      // What scrolls sideways must be reachable by keyboard.
      code: ({ text }) => `<pre tabindex="0"><code>${escaped(text)}</code></pre>\n`,
      table(table) {
        return `<div tabindex="0">${Renderer.prototype.table.call(this, table)}</div>\n`;
      },
    },
  });
  return marked.parse(markdown, { async: false });
}

/** Names a page's headings in turn. A name that is taken gets a number. */
function anchors() {
  const uses = new Map<string, number>();
  return (heading: Token[]) => {
    const name = plainText(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    const earlier = uses.get(name) ?? 0;
    uses.set(name, earlier + 1);
    return earlier > 0 ? `${name}-${earlier}` : name;
  };
}

function plainText(tokens: Token[]): string {
  const textOf = (token: Token) =>
    "tokens" in token && token.tokens ? plainText(token.tokens) : "text" in token ? token.text : "";
  return tokens.map(textOf).join("");
}

const escaped = (text: string) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
