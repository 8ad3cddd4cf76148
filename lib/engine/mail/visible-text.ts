import { wordsOf } from "#platform/base/text.ts";
import { flatText, isTooComplex } from "./complex-html.ts";
import { htmlText } from "./html-text.ts";
import type { Parts } from "./parts.ts";
import { visibleHtml } from "./visible-html.ts";

/** A longer plain part is the mail itself, unless a converter filled it with markup. */
const LONGEST_PLACEHOLDER = 600;
const MARKUP = /^\s*(?:<(?:!doctype|html)|[^{}\n]{1,200}\{[^{}]{1,200}:[^{}]{1,500}\})/i;
/** A placeholder speaks of the mail's format, or only points elsewhere. */
const ABOUT_FORMAT =
  /html|\bmime\b|plain.?text|text.(?:version|only)|browser|prohlížeč|navigateur|mail.(?:client|program|reader)|^\W*(?:empty|null|none|undefined|no text)?\W*$|^[^\n]{0,80}\s?https?:\S+$/i;

/** The text that the sender saw, of a mail that has an HTML part. Most programs show that one. */
export function visibleText({ text, hasPlain }: Parts, html: string): string {
  const visible = isTooComplex(html) ? { html, hidden: "" } : visibleHtml(html);
  if (!hasPlain) return visible.html === html ? text : htmlText(visible.html);
  const isMarkup = MARKUP.test(text.slice(0, 2000));
  const hidden = wordsOf(visible.hidden).slice(0, 8).join(" ");
  if (text.length > LONGEST_PLACEHOLDER && !isMarkup && !hidden) return text;

  const plainWords = wordsOf(text);
  const shownWords = wordsOf(flatText(visible.html));
  if (shownWords.length === 0) return text;
  // A plain part that was made from the HTML has the preheader too.
  const repeatsHidden = hidden && plainWords.join(" ").includes(hidden) && !shownWords.join(" ").includes(hidden);
  if (repeatsHidden || (isMarkup && shareAmong(plainWords, shownWords) < 0.9)) return htmlText(visible.html);
  if (text.length > LONGEST_PLACEHOLDER || shareAmong(shownWords, plainWords) >= 0.5) return text;
  const shown = htmlText(visible.html);
  // When the two parts say different things, either may hold the request.
  return ABOUT_FORMAT.test(text) || shareAmong(plainWords, wordsOf(shown)) >= 0.9 ? shown : `${text}\n\n${shown}`;
}

function shareAmong(words: string[], others: string[]): number {
  const known = new Set(others);
  return words.filter((word) => known.has(word)).length / words.length;
}
