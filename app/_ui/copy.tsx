"use client";

import { Copy } from "lucide-react";
import { useRef } from "react";
import { IconButton } from "./button.tsx";
import { useMessages } from "./messages.ts";
import { toast } from "./toast.tsx";

/** A link, token or command to take elsewhere. */
export function CopyText({ text }: { text: string }) {
  const t = useMessages();
  const code = useRef<HTMLElement>(null);
  async function copy() {
    if (code.current) getSelection()?.selectAllChildren(code.current);
    // Plain HTTP has no clipboard; there the selection is left for the person to copy.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(text);
    toast.success(t("copied"));
  }
  return (
    <div className="flex items-start gap-2 rounded-lg border bg-canvas p-1 pl-3">
      <code ref={code} className="wrap-anywhere min-w-0 grow self-center whitespace-pre-wrap py-1 text-xs">
        {text}
      </code>
      <IconButton icon={Copy} size="sm" label={t("copy")} onClick={copy} />
    </div>
  );
}
