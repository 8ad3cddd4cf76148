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

  function commit() {
    const added = typed
      .split(/[,;]/)
      .map((word) => word.trim())
      .filter(Boolean);
    if (added.length > 0) onChange([...new Set([...words, ...added])]);
    setTyped("");
  }

  return (
    <>
      <Input
        value={typed}
        data-pending={typed || undefined}
        placeholder={field.placeholder ?? t("wordsHint")}
        autoComplete="off"
        onChange={({ target }) => setTyped(target.value)}
        onBlur={commit}
        onKeyDown={(event) => {
          if (event.key !== "Enter" && event.key !== ",") return;
          event.preventDefault();
          commit();
        }}
      />
      <ul className="flex flex-wrap gap-1 empty:hidden">
        {[...new Set(words)].map((word) => (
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
