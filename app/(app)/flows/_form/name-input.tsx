import { type ComponentProps, useId, useState } from "react";
import { variableName } from "#engine/steps/variables.ts";
import { cn, Input } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

type NameInputProps = ComponentProps<"input"> & {
  name: string;
  taken?: string[];
  /** It names a value, so templates must be able to spell it. */
  ofValue?: boolean;
  onRename(name: string): void;
  /** Without it, an emptied field takes its name back. */
  onClear?(): void;
};

/** A name changes on Enter or on leaving the field, since half of it could clash with another. */
export function NameInput({ name, taken, ofValue, onRename, onClear, ...props }: NameInputProps) {
  const t = useMessages();
  const errorId = useId();
  const [typed, setTyped] = useState<string>();
  const [refused, setRefused] = useState<"nameTaken" | "badValueName">();

  function type(text: string | undefined) {
    setTyped(text);
    setRefused(undefined);
  }

  function commit() {
    const words = typed?.replace(/\p{Cc}/gu, " ").trim();
    const wanted = ofValue ? words?.replace(/[\s-]+/g, "_") : words;
    if (wanted === "") onClear?.();
    if (!wanted || wanted === name) return type(undefined);
    if (taken && (taken.includes(wanted) || wanted in Object.prototype)) return setRefused("nameTaken");
    const fault = ofValue && variableName.safeParse(wanted).error?.issues[0];
    if (fault) return setRefused(fault.code === "custom" ? "nameTaken" : "badValueName");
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
        aria-invalid={refused !== undefined}
        aria-describedby={refused ? errorId : undefined}
        onValue={type}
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
          {t(refused)}
        </span>
      )}
    </span>
  );
}
