import {
  type KeyboardEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { ifFormatted, linesOf, plainTextOf } from "#engine/mail/formatted.ts";
import { toast } from "@/app/_ui/index.ts";
import type { SteadyView } from "../steady-view.ts";
import { fieldOf, richFields } from "./field.ts";
import { useMessages } from "./messages.ts";
import type { RichEditor, Styles } from "./rich/rich-editor.ts";

const load = () => import("./rich/rich-editor.ts");

export type Style = keyof Styles | "link";
export type Composer = ReturnType<typeof useComposer>;

/**
 * A plain draft is typed in a text area, which needs no library and is there at once. The formatting editor takes its
 * place at the first use of a style, and only when it has loaded, so that no key is lost in between.
 */
export function useComposer(view: SteadyView, text: RefObject<HTMLElement | null>, editable: boolean, marks: string[]) {
  const t = useMessages();
  const { content, editor } = view;
  const [library, setLibrary] = useState<Awaited<ReturnType<typeof load>>>();
  const [styles, setStyles] = useState<Styles>();
  const [linking, setLinking] = useState<ReturnType<RichEditor["link"]>>();
  const rich = useRef<RichEditor>(undefined);
  const replaced = useRef<HTMLTextAreaElement>(undefined);
  const isRich = editable && library !== undefined;
  const lines = content.formatted ?? linesOf(content.text);

  async function switchOver(): Promise<RichEditor | undefined> {
    if (rich.current) return rich.current;
    const loaded = await load().catch(() => void toast.error(t("format.notLoaded")));
    if (!loaded || rich.current) return rich.current;
    const before = text.current;
    const focused = before !== null && before === document.activeElement;
    if (before instanceof HTMLTextAreaElement) replaced.current = before;
    flushSync(() => setLibrary(loaded));
    const opened = rich.current as RichEditor | undefined;
    if (focused) opened?.focus();
    return opened;
  }

  const wanted = editable && content.formatted !== null;
  const takeOver = useEffectEvent(switchOver);
  useEffect(() => void (wanted && takeOver()), [wanted]);

  const open = useEffectEvent((element: HTMLElement) =>
    library?.openEditor(element, {
      lines,
      from: content.formatted ? undefined : replaced.current,
      attributes: { role: "textbox", "aria-multiline": "true", "aria-label": t("text") },
      onLines: (typed) => editor.change({ text: plainTextOf(typed), formatted: ifFormatted(typed) }),
      onStyles: setStyles,
    }),
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: another `editor` means another draft, with its own history.
  useLayoutEffect(() => {
    const opened = isRich && text.current ? open(text.current) : undefined;
    if (opened && text.current) richFields.set(text.current, opened);
    rich.current = opened;
    replaced.current = undefined;
    return () => opened?.close();
  }, [isRich, text, editor]);
  // The editor's own state, since a render can lag behind the typing.
  useLayoutEffect(() => {
    const now = editor.state().content;
    rich.current?.show(now.formatted ?? linesOf(now.text), marks);
  });

  async function apply(style: Style) {
    const field = text.current && fieldOf(text.current);
    if (!view.writing) field?.toEnd();
    field?.focus();
    const opened = await switchOver();
    // Esc may have come while the editor was loading.
    if (!opened || document.activeElement !== text.current) return;
    if (style === "link") setLinking(opened.link());
    else opened.toggle(style);
  }

  return {
    isRich,
    styles,
    apply,
    /** So that the first style need not wait for the network. */
    prepare: () => void load().catch(() => {}),
    linking,
    endLinking(address?: string) {
      flushSync(() => setLinking(undefined));
      if (address !== undefined) rich.current?.setLink(address);
      rich.current?.focus();
    },
    onKeyDown(event: KeyboardEvent) {
      if (!editable || !(event.ctrlKey || event.metaKey) || event.altKey) return;
      const key = event.shiftKey ? event.code : event.key.toLowerCase();
      const style = STYLE_KEYS[key];
      if (style) void apply(style);
      // A text area's own history does not know of text that was set by code.
      else if (isRich || key !== "z" || !editor.undoReplace()) return;
      event.preventDefault();
    },
  };
}

const STYLE_KEYS: Record<string, Style> = { b: "bold", KeyK: "link", Digit8: "bullets", Digit7: "numbers" };
