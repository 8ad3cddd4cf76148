import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useMessages } from "./messages.ts";

export function Chip({ name, note, onRemove }: { name: string; note?: ReactNode; onRemove(): void }) {
  const t = useMessages();
  return (
    <li className="flex h-6 min-w-0 items-center gap-1 rounded-md bg-sunken pl-2 text-xs">
      <span className="truncate">{name}</span>
      {note && <span className="shrink-0 text-muted">{note}</span>}
      <button
        type="button"
        aria-label={t("remove", { item: name })}
        onClick={onRemove}
        className="flex size-6 shrink-0 items-center justify-center rounded-md text-muted hover:text-ink"
      >
        <X aria-hidden className="size-3" />
      </button>
    </li>
  );
}
