"use client";

import { useEffect, useEffectEvent } from "react";

/** Keys as `a`, `?`, `shift+a`, `escape` or `mod+enter`, where `mod` is Ctrl or ⌘. A false handler is off. */
export type Hotkeys = Record<string, ((event: KeyboardEvent) => void) | false | undefined>;

interface Options {
  /** The keys that go on firing while held. All others fire once, so that a held key cannot decide twice. */
  repeat?: string[];
}

/** Plain keys rest while the person is typing, and all keys rest while a dialog or a menu is open. */
export function useHotkeys(hotkeys: Hotkeys, { repeat = [] }: Options = {}): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || event.isComposing || event.altKey || !event.key) return;
    const name = nameOf(event);
    const handler = hotkeys[name];
    if (!handler || document.querySelector("[role=dialog], [role=menu]")) return;
    const within = (selector: string) => event.target instanceof Element && event.target.closest(selector);
    const typing = within("input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]");
    if (typing && !name.startsWith("mod+") && name !== "escape") return;
    if (name === "enter" && within("a, button, summary")) return;
    event.preventDefault();
    if (!event.repeat || repeat.includes(name)) handler(event);
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  // A sign such as ? needs Shift on some keyboards and not on others.
  const shifted = shiftKey && /^[a-z]+$/i.test(key);
  return `${ctrlKey || metaKey ? "mod+" : ""}${shifted ? "shift+" : ""}${key.toLowerCase()}`;
}
