import { LOOKS } from "../decision/marks.tsx";
import { findQuotes, type Request } from "../decision/requests.ts";

const MARK = "data-sortroom-request";

export const FRAME_STYLE = `[${MARK}]:not([${MARK}=""])::before{content:attr(${MARK}) " ";font-weight:600;font-size:12px}`;

/** The same marks inside a mail's own HTML, where a request can run through several elements. Returns how to clear them. */
export function markInFrame({ body }: Document, requests: Request[]): () => void {
  const walker = body.ownerDocument.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  const nodes: { node: Text; from: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node: node as Text, from: text.length });
    text += node.nodeValue;
  }
  const marks: HTMLElement[] = [];
  // From the end, since a mark splits its node.
  for (const { request, start, end } of findQuotes(text, requests).reverse()) {
    const { tone, ink, paper } = LOOKS[request.standing];
    for (const { node, from } of nodes.filter(({ node, from }) => from < end && from + node.length > start)) {
      if (!node.data.trim()) continue;
      const range = body.ownerDocument.createRange();
      range.setStart(node, Math.max(0, start - from));
      range.setEnd(node, Math.min(node.length, end - from));
      const mark = body.ownerDocument.createElement("mark");
      mark.setAttribute(MARK, from <= start ? `${request.place + 1} ${tone === "success" ? "✓" : "◌"}` : "");
      const line = tone === "success" ? "solid" : "dashed";
      mark.style.cssText = `background:${paper};color:#1d1e22;text-decoration:underline ${line} ${ink};text-underline-offset:4px`;
      range.surroundContents(mark);
      marks.push(mark);
    }
  }
  return () => {
    for (const mark of marks) mark.replaceWith(...mark.childNodes);
  };
}
