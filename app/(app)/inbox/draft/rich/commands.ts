import { toggleMark } from "prosemirror-commands";
import type { NodeType } from "prosemirror-model";
import { liftListItem } from "prosemirror-schema-list";
import { type Command, type EditorState, TextSelection } from "prosemirror-state";
import { documentOf, linesIn, schema } from "./document.ts";

const { nodes, marks } = schema;

export const STYLES = { bold: toggleMark(marks.bold), bullets: toggleList("bullets"), numbers: toggleList("numbers") };

export function stylesAt(state: EditorState) {
  const { empty, from, to, $from } = state.selection;
  const inList = (list: NodeType) => $from.depth > 0 && $from.node(1).type === list;
  return {
    bold: empty
      ? Boolean(marks.bold.isInSet(state.storedMarks ?? $from.marks()))
      : state.doc.rangeHasMark(from, to, marks.bold),
    bullets: inList(nodes.bullets),
    numbers: inList(nodes.numbers),
  };
}

/** Each selected line becomes an item, or an ordinary line again. */
function toggleList(list: "bullets" | "numbers"): Command {
  return (state, dispatch) => {
    if (stylesAt(state)[list]) return liftListItem(nodes.item)(state, dispatch);
    const { $from, $to } = state.selection;
    const starts = lineStarts(state.doc);
    const [first, last] = [$from, $to].map(({ pos }) =>
      Math.max(
        0,
        starts.findLastIndex((start) => start <= pos),
      ),
    );
    const [from = 0, to = 0] = [first, last];
    const doc = documentOf(linesIn(state.doc).map((line, at) => (at >= from && at <= to ? { ...line, list } : line)));
    const change = state.tr.replaceWith(0, state.doc.content.size, doc.content);
    const moved = lineStarts(change.doc);
    const [anchor = 0, head] = [(moved[from] ?? 0) + $from.parentOffset, (moved[to] ?? 0) + $to.parentOffset];
    const near = (position: number) => change.doc.resolve(Math.min(position, change.doc.content.size));
    dispatch?.(change.setSelection(TextSelection.between(near(anchor), near(head))));
    return true;
  };
}

function lineStarts(doc: EditorState["doc"]): number[] {
  const starts: number[] = [];
  doc.descendants((node, position) => void (node.isTextblock && starts.push(position + 1)));
  return starts;
}

/** The selection, or the whole link that the caret is in. */
export function linkAt({ selection: { from, to, empty, $from }, doc }: EditorState) {
  let range = { from, to };
  const mark = marks.link.isInSet((empty ? $from.marks() : $from.nodeAfter?.marks) ?? []);
  if (mark && empty) {
    const linked: { from: number; to: number }[] = [];
    $from.parent.forEach((node, offset) => {
      const start = $from.start() + offset;
      const last = linked.at(-1);
      if (!mark.isInSet(node.marks)) return;
      if (last?.to === start) last.to += node.nodeSize;
      else linked.push({ from: start, to: start + node.nodeSize });
    });
    range = linked.find((one) => one.from <= from && from <= one.to) ?? range;
  }
  return { ...range, words: doc.textBetween(range.from, range.to, " "), address: String(mark?.attrs.href ?? "") };
}

/** An empty address removes the link. With nothing selected, the address is its own words. */
export function setLink(address: string): Command {
  return (state, dispatch) => {
    const { from, to } = linkAt(state);
    const change = state.tr.removeMark(from, to, marks.link);
    const link = marks.link.create({ href: address });
    if (address && from === to) change.replaceSelectionWith(schema.text(address, [link]), false);
    else if (address) change.addMark(from, to, link).setSelection(TextSelection.near(change.doc.resolve(to), -1));
    dispatch?.(change);
    return true;
  };
}
