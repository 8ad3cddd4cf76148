import { baseKeymap, chainCommands } from "prosemirror-commands";
import { closeHistory, history, redo, undo } from "prosemirror-history";
import { inputRules, undoInputRule, wrappingInputRule } from "prosemirror-inputrules";
import { keymap } from "prosemirror-keymap";
import type { Node } from "prosemirror-model";
import { liftListItem, splitListItem } from "prosemirror-schema-list";
import { type Command, EditorState, Selection, TextSelection } from "prosemirror-state";
import { Decoration, DecorationSet, EditorView } from "prosemirror-view";
import { isLink, type Line } from "#engine/mail/formatted.ts";
import { linkAt, STYLES, setLink, stylesAt } from "./commands.ts";
import { documentOf, linesIn, positionOf, schema, sliceOf } from "./document.ts";

export type Styles = ReturnType<typeof stylesAt>;
export type RichEditor = ReturnType<typeof openEditor>;

interface Options {
  lines: Line[];
  /** The text area whose place it takes, and whose selection it goes on with. */
  from?: Pick<HTMLTextAreaElement, "value" | "selectionStart" | "selectionEnd">;
  attributes: Record<string, string>;
  onLines(lines: Line[]): void;
  onStyles(styles: Styles): void;
}

const { item, bullets, numbers } = schema.nodes;
const newLine = chainCommands(splitListItem(item), liftListItem(item), baseKeymap.Enter as Command);
const outOfList: Command = (state, dispatch) =>
  state.selection.empty && state.selection.$from.parentOffset === 0 && liftListItem(item)(state, dispatch);
/** The inbox's own keys, which ProseMirror would otherwise swallow. */
const sendsOrLeaves = ({ key, ctrlKey, metaKey }: KeyboardEvent) =>
  key === "Escape" || (key === "Enter" && (ctrlKey || metaKey));

const plugins = () => [
  history(),
  inputRules({ rules: [wrappingInputRule(/^[-*] $/, bullets), wrappingInputRule(/^1\. $/, numbers)] }),
  keymap({
    ...{ "Mod-z": undo, "Mod-y": redo, "Shift-Mod-z": redo },
    ...{ Enter: newLine, "Shift-Enter": newLine, Backspace: chainCommands(undoInputRule, outOfList) },
  }),
  keymap(baseKeymap),
];

/** ProseMirror, in an element of the page. This module is loaded only when somebody edits. */
export function openEditor(element: HTMLElement, { lines, from, attributes, onLines, onStyles }: Options) {
  const doc = documentOf(lines);
  const selection = from
    ? TextSelection.create(doc, positionOf(from.value, from.selectionStart), positionOf(from.value, from.selectionEnd))
    : Selection.atEnd(doc);
  let doubtful: string[] = [];
  const view: EditorView = new EditorView(
    { mount: element },
    {
      state: EditorState.create({ doc, selection, plugins: plugins() }),
      attributes,
      decorations: (state) => marked(state.doc, doubtful),
      dispatchTransaction(change) {
        view.updateState(view.state.apply(change));
        if (change.docChanged && !change.getMeta("shown")) onLines(linesIn(view.state.doc));
        onStyles(stylesAt(view.state));
      },
      // What is pasted from a mail or a page comes as text, or its hidden links would come along.
      handlePaste(_view, { clipboardData }) {
        if (clipboardData?.getData("text/html").includes("data-pm-slice")) return false;
        const text = clipboardData?.getData("text/plain") ?? "";
        if (isLink(text) && !view.state.selection.empty) run(setLink(text));
        else insert(text);
        return true;
      },
      handleDOMEvents: { keydown: (_view, event) => sendsOrLeaves(event) },
      handleDrop: () => !view.dragging,
    },
  );
  const run = (command: Command) => command(view.state, view.dispatch);
  function insert(text: string) {
    if (text) view.dispatch(view.state.tr.replaceSelection(sliceOf(text)).scrollIntoView());
  }
  return {
    focus: () => view.focus(),
    toEnd() {},
    insert,
    toggle: (style: keyof Styles) => run(STYLES[style]),
    link: () => linkAt(view.state),
    setLink: (address: string) => run(setLink(address)),
    /** Follows a change that was made elsewhere, as one step of the history. */
    show(lines: Line[], marks: string[]) {
      const wanted = documentOf(lines);
      const remarked = marks.join("\n") !== doubtful.join("\n");
      doubtful = marks;
      if (documentOf(linesIn(view.state.doc)).eq(wanted)) return remarked ? view.updateState(view.state) : undefined;
      const change = closeHistory(view.state.tr).replaceWith(0, view.state.doc.content.size, wanted.content);
      view.dispatch(change.setSelection(Selection.atEnd(change.doc)).setMeta("shown", true));
      view.dispatch(closeHistory(view.state.tr));
    },
    close: () => view.destroy(),
  };
}

function marked(doc: Node, quotes: string[]): DecorationSet {
  const found: Decoration[] = [];
  doc.descendants(({ isTextblock, textContent }, position) => {
    for (const quote of isTextblock ? quotes : []) {
      for (let at = textContent.indexOf(quote); at >= 0; at = textContent.indexOf(quote, at + quote.length))
        found.push(Decoration.inline(position + 1 + at, position + 1 + at + quote.length, { nodeName: "mark" }));
    }
  });
  return DecorationSet.create(doc, found);
}
