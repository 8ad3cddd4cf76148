import { Parser } from "htmlparser2";

const MAY_CHANGE =
  /display\s*:\s*none|visibility\s*:\s*hidden|(?:opacity|height|width)\s*:\s*0(?![.\d]*[1-9])|font-size\s*:\s*[01](?!\d)|\shidden[\s=>]|color\s*:\s*(?:#fff|white|transparent)|yahoo_quoted|zmail_extra|name=["']?quote/i;
const UNSEEN = /(?:^|;)(?:display:none|visibility:hidden|opacity:0(?:\.0+)?)(?:$|[;!])/;
const NO_ROOM = /(?:^|;)(?:max-)?(?:height|width):0[a-z]*(?:$|[;!])/;
const FONT_SIZE = /(?:^|;)font-size:([^;!]+)/;
const TINY = /^(?:0[a-z%]*|[01](?:\.\d+)?p[xt])$/;
const COLOR = /(?:^|;)color:([^;!]+)/;
const BACKGROUND = /(?:^|;)background(?:-color|-image)?:([^;!]+)/;
const WHITE = /^(?:#fff|#ffffff|white)$/;
const MOST_CLASSES = 10;
/** Yahoo, Zoho and GMX put the quoted mail in a plain block. */
const QUOTE_CLASS = /\b(?:yahoo_quoted|zmail_extra)\b/;

export interface VisibleHtml {
  html: string;
  /** The text that was taken out. */
  hidden: string;
}

/** Without what its reader cannot see, such as a preheader, and with every quote container as a blockquote. */
export function visibleHtml(html: string): VisibleHtml {
  if (!MAY_CHANGE.test(html)) return { html, hidden: "" };
  const kept: string[] = [];
  const hidden: string[] = [];
  const classStyles = new Map<string, string>();
  const open: { name: string; unseen: boolean; faint: boolean; quote: boolean; background?: string }[] = [];
  let copied = 0;
  function replace(start: number, end: number, text: string) {
    kept.push(html.slice(copied, start), text);
    copied = Math.max(copied, end);
  }
  const parser = new Parser({
    onopentag(name, attributes) {
      const classes = attributes.class?.split(/\s+/, MOST_CLASSES) ?? [];
      const style = `${compact(attributes.style ?? "")};${classes.map((one) => classStyles.get(one) ?? "").join(";")}`;
      const outer = open.at(-1);
      const clipped = NO_ROOM.test(style) && style.includes("overflow:hidden");
      const unseen = !!outer?.unseen || "hidden" in attributes || UNSEEN.test(style) || clipped;
      // Unlike the above, these can be undone: layouts set a size of 0 on a container, and a real one inside.
      const size = FONT_SIZE.exec(style)?.[1];
      const color = COLOR.exec(style)?.[1];
      const background = BACKGROUND.exec(style)?.[1] ?? attributes.bgcolor?.toLowerCase() ?? outer?.background;
      const isRestyled = size || color || attributes.size || attributes.color || classes.length > 0;
      const blends = color === "transparent" || (WHITE.test(color ?? "") && WHITE.test(background ?? ""));
      const faint = blends || TINY.test(size ?? "") || (!!outer?.faint && !isRestyled);
      const quote = name === "div" && (QUOTE_CLASS.test(attributes.class ?? "") || attributes.name === "quote");
      open.push({ name, unseen, faint, quote, background });
      if (unseen && name === "a") replace(parser.startIndex, parser.endIndex + 1, "<a>");
      if (quote) replace(parser.startIndex, parser.startIndex, "<blockquote>");
    },
    onclosetag(_, implied) {
      if (open.pop()?.quote && !implied) replace(parser.endIndex + 1, parser.endIndex + 1, "</blockquote>");
    },
    ontext(text) {
      const element = open.at(-1);
      if (element?.name === "style") readClassStyles(text, classStyles);
      else if (element?.unseen || element?.faint) {
        hidden.push(text);
        replace(parser.startIndex, parser.endIndex + 1, " ");
      }
    },
  });
  parser.end(html);
  return { html: kept.join("") + html.slice(copied), hidden: hidden.join("") };
}

/** Rules for a plain class. Those inside `@media` hold on some screens only, so they hide nothing. */
function readClassStyles(sheet: string, into: Map<string, string>): void {
  let depth = 0;
  let selectors = "";
  for (const [, text = "", brace] of sheet.replace(/<!--|-->|\/\*[^*]{0,500}\*\//g, "").matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === "{") selectors = ++depth === 1 ? text : "";
    else if (--depth === 0) {
      const style = compact(text);
      for (const selector of selectors.split(",")) {
        const name = /^\w*\.([\w-]+)$/.exec(selector.trim())?.[1];
        if (name) into.set(name, style);
      }
    }
  }
}

const LONGEST_STYLE = 1000;

function compact(style: string): string {
  return style.slice(0, LONGEST_STYLE).toLowerCase().replace(/\s/g, "");
}
