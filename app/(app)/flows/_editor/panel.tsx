import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

interface PanelProps {
  title: string;
  /** Shown in place of the title. */
  heading?: ReactNode;
  footer?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** Beside the canvas, or under it on a phone. It takes the focus when it opens, so that Tab leads into it. */
export function Panel({ title, heading, footer, onClose, children }: PanelProps) {
  const t = useMessages();
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    // A card that was clicked keeps the focus, so that it can be copied or deleted.
    if (!document.activeElement?.matches("[data-step]:not(:focus-visible)"))
      panel.current?.focus({ preventScroll: true });
  }, []);
  return (
    <aside
      ref={panel}
      tabIndex={-1}
      aria-label={title}
      className="flex shrink-0 flex-col bg-surface outline-none max-md:h-[62%] max-md:border-t md:w-[360px] md:border-l xl:w-[400px]"
    >
      <div className="flex h-12 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        {heading ?? <h2 className="grow truncate font-semibold">{title}</h2>}
        <IconButton icon={X} label={t("close")} onClick={onClose} />
      </div>
      <div
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard.
        tabIndex={0}
        className="relative flex min-h-0 grow flex-col gap-5 overflow-y-auto p-4 -outline-offset-2 *:shrink-0"
      >
        {children}
      </div>
      {footer && (
        <div className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t px-4 py-3">{footer}</div>
      )}
    </aside>
  );
}

export function PanelSection({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className="flex flex-col gap-2.5">
      <div className="flex items-center justify-between gap-2">
        <h3 className="font-semibold text-sm">{title}</h3>
        {action}
      </div>
      {children}
    </section>
  );
}
