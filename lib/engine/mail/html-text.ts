import { compile, type HtmlToTextOptions } from "html-to-text";
import { flatText, isTooComplex } from "./complex-html.ts";
import { storable } from "./mime.ts";

const LINE = { leadingLineBreaks: 1, trailingLineBreaks: 1 };

export const HTML_TO_TEXT: HtmlToTextOptions = {
  wordwrap: false,
  // Mail often has several bodies, or text after the first one ends.
  baseElements: { selectors: [] },
  limits: { maxInputLength: undefined },
  formatters: {
    // Tables in mail are mostly layout: a row is a line, and cells are kept apart.
    cell(element, walk, builder) {
      builder.addInline(" ");
      walk(element.children, builder);
      builder.addInline(" ");
    },
  },
  selectors: [
    { selector: "title", format: "skip" },
    { selector: "img", format: "skip" },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
    { selector: "tr", format: "block", options: LINE },
    { selector: "td", format: "cell" },
    { selector: "th", format: "cell" },
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
};

const convert = compile(HTML_TO_TEXT);

export function htmlText(html: string): string {
  return storable((isTooComplex(html) ? flatText(html) : convert(html)).replaceAll("\u00a0", " ")).trim();
}
