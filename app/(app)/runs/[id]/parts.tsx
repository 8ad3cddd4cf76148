"use client";

import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Usage } from "#platform/models/receipt.ts";
import type { OutputOf } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { cn } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export type Timeline = OutputOf<"getRunTimeline">;

export function Fold({ label, open, children }: { label: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details open={open} className="group min-w-0 text-sm">
      <summary className="flex cursor-pointer list-none items-start gap-1 rounded text-muted hover:text-ink">
        <ChevronRight aria-hidden className="mt-0.75 size-3.5 shrink-0 transition-transform group-open:rotate-90" />
        {label}
      </summary>
      <div className="mt-1.5 flex flex-col items-start gap-1.5 pl-4.5">{children}</div>
    </details>
  );
}

export function Quote({ code, children }: { code?: boolean; children: ReactNode }) {
  return (
    <p
      className={cn(
        "wrap-anywhere w-full whitespace-pre-wrap rounded-lg border bg-canvas px-3 py-2",
        code ? "font-mono text-xs" : "text-sm",
      )}
    >
      {children}
    </p>
  );
}

/** Time, tokens and cost, as far as they apply. */
export function Measures({ latency, usage }: { latency?: number | undefined; usage?: Usage | undefined }) {
  const t = useMessages();
  const format = useFormat();
  const tokens = usage ? usage.inputTokens + usage.outputTokens : 0;
  const parts = [
    latency !== undefined && format.duration(latency),
    tokens > 0 && t("tokens", { tokens }),
    usage?.calls && (usage.cost === null ? t("costUnknown") : format.money(usage.cost)),
  ];
  return <span className="text-muted text-xs tabular-nums">{parts.filter(Boolean).join(" · ")}</span>;
}
