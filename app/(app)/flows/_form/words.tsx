import { type ReactNode, useState } from "react";
import { asList } from "#engine/flow/settings.ts";
import { Input } from "@/app/_ui/index.ts";
import { Chip } from "./chip.tsx";
import type { ControlProps } from "./context.ts";
import { useMessages } from "./messages.ts";

export function Words({ field, value, onChange, noteOn }: ControlProps & { noteOn?(word: string): ReactNode }) {
  const t = useMessages();
  const [typed, setTyped] = useState("");
  const words = asList(value ?? field.default).map(String);

  const wordsWith = (text: string) => [
    ...new Set([...words, ...text.split(/[,;\t\r\n]/).flatMap((word) => word.trim() || [])]),
  ];

  function commit(text = typed) {
    if (text.trim()) onChange(wordsWith(text));
    setTyped("");
  }

  return (
    <>
      <Input
        value={typed}
        data-pending={typed || undefined}
        placeholder={field.placeholder ?? t("wordsHint")}
        autoComplete="off"
        onValue={setTyped}
        onBlur={() => commit()}
        onPaste={(event) => {
          // A field of one line would run the lines together.
          const pasted = event.clipboardData.getData("text/plain");
          if (!/[\t\r\n]/.test(pasted)) return;
          event.preventDefault();
          const { selectionStart, selectionEnd } = event.currentTarget;
          commit(typed.slice(0, selectionStart ?? 0) + pasted + typed.slice(selectionEnd ?? 0));
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== ",") return;
          event.preventDefault();
          commit();
        }}
      />
      {/* A word has its place while it is typed. Else leaving the field would move what is about to be clicked. */}
      <ul className="flex flex-wrap gap-1 empty:hidden">
        {wordsWith(typed).map((word) => (
          <Chip
            key={word}
            name={word}
            note={noteOn?.(word)}
            onRemove={() => onChange(words.filter((other) => other !== word))}
          />
        ))}
      </ul>
    </>
  );
}
