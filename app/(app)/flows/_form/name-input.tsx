import { type ComponentProps, useId, useState } from "react";
import { cn, Input } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

type NameInputProps = ComponentProps<"input"> & { name: string; taken?: string[]; onRename(name: string): void };

/** A name changes on Enter or on leaving the field, since half of it could clash with another. */
export function NameInput({ name, taken, onRename, ...props }: NameInputProps) {
  const t = useMessages();
  const errorId = useId();
  const [typed, setTyped] = useState<string>();
  const [refused, setRefused] = useState(false);

  function type(text: string | undefined) {
    setTyped(text);
    setRefused(false);
  }

  function commit() {
    const wanted = typed?.replace(/\p{Cc}/gu, " ").trim();
    if (!wanted || wanted === name) return type(undefined);
    if (taken && (taken.includes(wanted) || wanted in Object.prototype)) return setRefused(true);
    type(undefined);
    onRename(wanted);
  }

  return (
    <span className={cn("relative flex min-w-0", taken && "grow")}>
      <Input
        maxLength={100}
        autoComplete="off"
        {...props}
        value={typed ?? name}
        data-pending={typed}
        aria-invalid={refused}
        aria-describedby={refused ? errorId : undefined}
        onChange={(event) => type(event.target.value)}
        onBlur={commit}
        onKeyDown={(event) => {
          if (event.key === "Enter") commit();
          if (event.key !== "Escape" || typed === undefined) return;
          event.preventDefault();
          type(undefined);
        }}
      />
      {refused && (
        <span
          id={errorId}
          role="alert"
          className="absolute top-full z-10 mt-1 rounded-md border bg-raised px-2 py-1 text-danger text-xs shadow-card"
        >
          {t("nameTaken")}
        </span>
      )}
    </span>
  );
}
