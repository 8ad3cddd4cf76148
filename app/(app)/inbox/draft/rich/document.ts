import { Fragment, type Node, Schema, Slice } from "prosemirror-model";
import { blocksOf, isLink, type Line, linesOf } from "#engine/mail/formatted.ts";

const list = (tag: string) => ({
  group: "block",
  content: "item+",
  toDOM: () => [tag, 0] as const,
  parseDOM: [{ tag }],
});

/** Exactly what `Line` can hold, so that the editor can show nothing that would not be sent. */
export const schema = new Schema({
  nodes: {
    doc: { content: "block+" },
    line: { group: "block", content: "text*", toDOM: () => ["p", 0], parseDOM: [{ tag: "p" }] },
    bullets: list("ul"),
    numbers: list("ol"),
    item: { content: "line", defining: true, toDOM: () => ["li", 0], parseDOM: [{ tag: "li" }] },
    text: {},
  },
  marks: {
    link: {
      attrs: { href: {} },
      inclusive: false,
      toDOM: ({ attrs }) => ["a", attrs, 0],
      parseDOM: [
        { tag: "a[href]", getAttrs: (a) => isLink(a.getAttribute("href") ?? "") && { href: a.getAttribute("href") } },
      ],
    },
    bold: { toDOM: () => ["b", 0], parseDOM: [{ tag: "b" }] },
  },
});
const { nodes, marks } = schema;

export function documentOf(lines: Line[]): Node {
  return nodes.doc.createAndFill(null, nodesOf(lines)) as Node;
}

/** Text that joins the line at the caret. */
export function sliceOf(text: string): Slice {
  return new Slice(Fragment.from(nodesOf(linesOf(text))), 1, 1);
}

function nodesOf(lines: Line[]): Node[] {
  const lineOf = ({ spans }: Line) =>
    nodes.line.create(
      null,
      spans.map(({ text, bold, link }) =>
        schema.text(text, [
          ...(link ? [marks.link.create({ href: link })] : []),
          ...(bold ? [marks.bold.create()] : []),
        ]),
      ),
    );
  return blocksOf(lines).flatMap((block) => {
    const kind = block[0]?.list;
    const items = () => block.map((line) => nodes.item.create(null, lineOf(line)));
    return kind ? nodes[kind].create(null, items()) : block.map(lineOf);
  });
}

export function linesIn(doc: Node): Line[] {
  const spansIn = (line: Node) =>
    line.children.map((node) => {
      const link: string | undefined = marks.link.isInSet(node.marks)?.attrs.href;
      const bold = marks.bold.isInSet(node.marks) && { bold: true as const };
      return { text: node.textContent, ...bold, ...(link && { link }) };
    });
  return doc.children.flatMap((block): Line[] => {
    const list = block.type === nodes.numbers ? "numbers" : "bullets";
    return block.isTextblock
      ? [{ spans: spansIn(block) }]
      : block.children.map((item) => ({ list, spans: spansIn(item.child(0)) }));
  });
}

/** Where an offset in the plain text lies in the document that was made from it. */
export function positionOf(text: string, offset: number): number {
  return offset + text.slice(0, offset).split("\n").length;
}
