import { type ComponentProps, useState } from "react";
import { useMessages } from "@/app/_i18n/index.ts";
import { Input, toast } from "@/app/_ui/index.ts";
import { messages } from "./messages.ts";

type NameInputProps = ComponentProps<"input"> & { name: string; taken?: string[]; onRename(name: string): void };

/** A name changes on Enter or on leaving the field, since half of it could clash with another. */
export function NameInput({ name, taken = [], onRename, ...props }: NameInputProps) {
  const t = useMessages(messages);
  const [typed, setTyped] = useState<string>();

  function commit() {
    const wanted = typed?.trim();
    setTyped(undefined);
    if (!wanted || wanted === name) return;
    if (taken.includes(wanted) || wanted in Object.prototype) toast.error(t("nameTaken"));
    else onRename(wanted);
  }

  return (
    <Input
      maxLength={100}
      autoComplete="off"
      {...props}
      value={typed ?? name}
      data-pending={typed}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter") commit();
        if (event.key !== "Escape" || typed === undefined) return;
        event.preventDefault();
        setTyped(undefined);
      }}
    />
  );
}
