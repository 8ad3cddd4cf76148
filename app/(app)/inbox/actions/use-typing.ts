import { useEffect, useEffectEvent, useRef } from "react";
import { SECOND } from "#platform/base/time.ts";
import { toast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { fieldOf } from "../draft/field.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";

const STEPS: string[] = [KEYS.next, KEYS.previous];
const DECIDES_NOTHING = [...STEPS, KEYS.edit, KEYS.note, KEYS.latest, KEYS.search, "?", ..."123456789"];
/** What changes a text besides a character. Accents begin with the last two. */
const TEXT_KEYS = ["Enter", "Backspace", "Dead", "Process"];
const FIELD = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable=true]";
const EDITABLE = "textarea:not([readonly]), [contenteditable=true]";

/** Letters this close together are one word, even if its first letter opened another conversation. */
const WORD_GAP = SECOND;
let typedAt = 0;

/**
 * Keeps typing from being taken for commands. From the moment a person works in a `data-writing` area until Esc,
 * what they type goes to its text, wherever the focus has gone. While a reply is unfinished, no letter decides at all.
 */
export function useTyping({ unfinished, writing }: SteadyView) {
  const t = useMessages();
  const field = useRef<HTMLElement>(null);
  /** Space and Enter belong to a button that was reached with Tab. */
  const tabbed = useRef(false);

  /** In a draft that has not been touched the caret would stand before the greeting. */
  function begin(text: HTMLElement) {
    if (!writing) fieldOf(text).toEnd();
    field.current = text;
    return fieldOf(text);
  }

  /** A menu or a palette that is closing still holds the focus, so it is asked for again, unless Esc came first. */
  function focus(text: HTMLElement) {
    begin(text).focus();
    setTimeout(() => field.current === text && fieldOf(text).focus());
  }

  function enter(target: EventTarget | null) {
    const control = target instanceof Element ? target.closest("textarea, input, button, [contenteditable]") : null;
    const area = control?.closest("[data-writing]");
    const text = area && (control?.matches(EDITABLE) ? control : area.querySelector(EDITABLE));
    if (text instanceof HTMLElement) field.current = text;
  }

  function end() {
    field.current = null;
    typedAt = 0;
  }

  function onKey(event: KeyboardEvent) {
    const { key, target } = event;
    if (!key || document.querySelector("[role=dialog]")) return;
    const character = key.trim().length === 1;
    if (document.querySelector("[role=menu]")) {
      // In a menu that was left open, letters would pick an item and the end of the line would choose it.
      if (character && field.current) event.stopPropagation();
      return;
    }
    // AltGr, which types signs, reports itself as Ctrl and Alt.
    const chord = event.metaKey || (event.ctrlKey && !event.altKey);
    if (key === "Tab") tabbed.current = true;
    if (key === "Escape") {
      if (target instanceof HTMLElement && target.closest("[data-writing]")) target.blur();
      return end();
    }
    if (chord && key === "Enter") typedAt = 0;
    if (chord || (key.length > 1 && !TEXT_KEYS.includes(key))) return;

    if (target instanceof Element && target.closest(FIELD)) {
      tabbed.current = false;
      enter(target);
      if (target === field.current) typedAt = Date.now();
    } else if (field.current?.isConnected) {
      if (tabbed.current && (key === " " || key === "Enter")) return;
      event.stopPropagation();
      begin(field.current).focus();
      typedAt = Date.now();
    } else if (character) onStrayLetter(event);
  }

  function onStrayLetter(event: KeyboardEvent) {
    const key = event.key.toLowerCase();
    if (!unfinished && Date.now() - typedAt > WORD_GAP) return;
    const allowed = unfinished ? DECIDES_NOTHING.includes(key) || (key === KEYS.undo && !writing) : STEPS.includes(key);
    if (unfinished || !allowed) typedAt = Date.now();
    if (allowed) return;
    event.stopPropagation();
    if (unfinished) toast(t("noLetters"), { id: "no-letters" });
  }

  const onEvent = useEffectEvent((event: Event) => {
    if (event instanceof KeyboardEvent) return onKey(event);
    if (event.type === "submit") return field.current?.closest("form") === event.target ? end() : undefined;
    if (event.type === "pointerdown") [tabbed.current, typedAt] = [false, 0];
    enter(event.target);
  });
  useEffect(() => {
    const stop = new AbortController();
    // In the capture phase, so as to come before every hotkey and button.
    for (const type of ["keydown", "pointerdown", "focusin", "submit"])
      addEventListener(type, (event) => onEvent(event), { capture: true, signal: stop.signal });
    return () => stop.abort();
  }, []);

  return { begin, focus };
}
