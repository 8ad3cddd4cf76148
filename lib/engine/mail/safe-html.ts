import sanitize from "sanitize-html";
import { flatText, isTooComplex } from "./complex-html.ts";
import { asBuffer } from "./mime.ts";
import type { MailContent } from "./parts.ts";

export interface SafeHtml {
  html: string;
  /** Remote images that were left out. */
  blockedImages: number;
}

const IMAGE_TYPE = /^image\/(?:png|jpe?g|gif|webp|avif|bmp)$/;
const DATA_IMAGE = /^data:image\/(?:png|jpe?g|gif|webp|avif|bmp);base64,/i;
/** One image shown a thousand times is inlined a thousand times, so the total is bounded. */
const MAX_INLINED_BYTES = 25 * 1024 * 1024;
const MAX_STYLE_LENGTH = 4000;

/** No escapes, and no function but colours and arithmetic: nothing in such a value can load anything. */
const INERT_VALUE = /^(?:(?:rgba?|hsla?|calc)\([\w\s#%.,/*+-]*\)|[\p{L}\d\s#%.,'"/!_+-])+$/iu;
const SIDES = ["", "-top", "-right", "-bottom", "-left"];
const STYLES = [
  ...`color background background-color opacity display visibility overflow float clear direction box-sizing
    width height min-width min-height max-width max-height font font-family font-size font-style font-weight
    line-height letter-spacing text-align text-decoration text-indent text-transform vertical-align white-space
    word-break overflow-wrap list-style-type border-collapse border-spacing border-radius table-layout`.split(/\s+/),
  ...SIDES.flatMap((side) => [`margin${side}`, `padding${side}`]),
  ...SIDES.flatMap((side) => ["", "-width", "-style", "-color"].map((part) => `border${side}${part}`)),
];

const RULES: sanitize.IOptions = {
  allowedTags: [...sanitize.defaults.allowedTags, "img", "font", "center", "strike", "del", "ins", "big", "tt"],
  nonTextTags: ["script", "style", "title", "textarea", "option", "xmp", "template", "iframe", "svg", "math"],
  allowedAttributes: {
    "*": ["style", "dir", "lang", "title", "align", "valign", "width", "height", "bgcolor", "colspan", "rowspan"],
    a: ["href", "target", "rel"],
    img: ["src", "alt", "border", "referrerpolicy"],
    font: ["color", "face", "size"],
    table: ["border", "cellpadding", "cellspacing"],
    ol: ["start", "type"],
  },
  allowedStyles: { "*": Object.fromEntries(STYLES.map((property) => [property, [INERT_VALUE]])) },
  allowedSchemes: ["http", "https", "mailto", "tel"],
  allowedSchemesByTag: { img: ["http", "https", "data"] },
  allowProtocolRelative: false,
};

/** A fragment for a sandboxed iframe. It runs nothing, and loads nothing except remote images when they are asked for. */
export function safeHtml(content: MailContent, { remoteImages }: { remoteImages: boolean }): SafeHtml {
  const source = content.html ?? "";
  if (isTooComplex(source)) {
    const text = flatText(source).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    return { html: `<div style="white-space:pre-wrap">${text}</div>`, blockedImages: 0 };
  }
  const inline = imageInliner(content);
  let blockedImages = 0;

  function imageSource(given: string): string | null {
    if (DATA_IMAGE.test(given)) return given;
    if (/^cid:/i.test(given)) return inline(given.slice(4));
    if (!/^(?:https?:)?\/\//i.test(given)) return null;
    if (remoteImages) return given.replace(/^\/\//, "https://");
    blockedImages++;
    return null;
  }

  function transform(tagName: string, { src = "", href = "", style = "", ...attribs }: sanitize.Attributes) {
    if (style && style.length <= MAX_STYLE_LENGTH) attribs.style = style;
    const image = tagName === "img" && imageSource(src.trim());
    if (image) Object.assign(attribs, { src: image, referrerpolicy: "no-referrer" });
    if (tagName === "a") Object.assign(attribs, { target: "_blank", rel: "noopener noreferrer nofollow" });
    // A relative link would point into Sortroom itself.
    if (/^(?:https?:\/\/|mailto:|tel:)/i.test(href.trim())) attribs.href = href.trim();
    return { tagName: tagName === "body" ? "div" : tagName, attribs };
  }

  const html = sanitize(source, { ...RULES, transformTags: { "*": transform } });
  return { html, blockedImages };
}

function imageInliner({ attachments }: MailContent): (contentId: string) => string | null {
  const images = new Map<string, MailContent["attachments"][number]>();
  for (const image of attachments) {
    if (image.contentId === null || !IMAGE_TYPE.test(image.type)) continue;
    images.set(image.contentId.toLowerCase(), image).set(encodeURIComponent(image.contentId).toLowerCase(), image);
  }
  let budget = MAX_INLINED_BYTES;
  return (contentId) => {
    const image = images.get(contentId.toLowerCase());
    if (!image || image.bytes.length > budget) return null;
    budget -= image.bytes.length;
    return `data:${image.type};base64,${asBuffer(image.bytes).toString("base64")}`;
  };
}
