import { compile } from "html-to-text";
import { flatText, isTooComplex } from "#engine/mail/complex-html.ts";
import { HTML_TO_TEXT } from "#engine/mail/html-text.ts";

const BLOCK = { leadingLineBreaks: 2, trailingLineBreaks: 2 };

/** As for mail, except that a site's menus are left out and headings are kept, since they name the passages. */
const convert = compile({
  ...HTML_TO_TEXT,
  formatters: {
    ...HTML_TO_TEXT.formatters,
    markedHeading(element, walk, builder) {
      builder.openBlock(BLOCK);
      builder.addInline(`${"#".repeat(Number(element.name?.slice(1)))} `);
      walk(element.children, builder);
      builder.closeBlock(BLOCK);
    },
  },
  selectors: [
    ...(HTML_TO_TEXT.selectors ?? []),
    ...["nav", "noscript", "template"].map((selector) => ({ selector, format: "skip" })),
    // Word wraps each cell in a paragraph, which would tear a row apart.
    ...["td > p", "th > p"].map((selector) => ({ selector, format: "cell" })),
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, format: "markedHeading" })),
  ],
});

export function pageText(html: string): string {
  return isTooComplex(html) ? flatText(html) : convert(html);
}
