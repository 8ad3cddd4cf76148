/** What the inbox asks of the place where one types, be it a text area or the formatting editor. */
export interface Field {
  focus(): void;
  /** Moves the caret to the end, unless it has been put somewhere. */
  toEnd(): void;
  /** Puts plain text in at the caret. */
  insert(text: string): void;
}

export const richFields = new WeakMap<HTMLElement, Field>();

export function fieldOf(element: HTMLElement, onText?: (text: string) => void): Field {
  const area = element instanceof HTMLTextAreaElement ? element : undefined;
  return (
    richFields.get(element) ?? {
      focus: () => element.focus(),
      toEnd: () => area?.selectionEnd === 0 && area.setSelectionRange(area.value.length, area.value.length),
      insert(text) {
        area?.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
        if (area) onText?.(area.value);
      },
    }
  );
}
