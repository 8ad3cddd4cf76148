"use client";

import type { ComponentProps } from "react";
import type { Rung } from "#engine/steps/step.ts";
import { cn } from "./cn.ts";
import { useMessages } from "./messages.ts";

export const TONES = {
  neutral: "bg-sunken text-muted",
  accent: "bg-accent-soft text-accent",
  success: "bg-success-soft text-success",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
  rule: "bg-rule-soft text-rule",
  learned: "bg-learned-soft text-learned",
  model: "bg-model-soft text-model",
  agent: "bg-agent-soft text-agent",
  person: "bg-person-soft text-person",
};

export type Tone = keyof typeof TONES;

export function Badge({ tone = "neutral", className, ...props }: ComponentProps<"span"> & { tone?: Tone }) {
  return (
    <span
      {...props}
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium text-xs",
        TONES[tone],
        className,
      )}
    />
  );
}

const HEIGHTS: Record<Rung, number> = { rule: 1, learned: 2, model: 3, agent: 4, person: 5 };

/** The bars show how high the rung is, for those who cannot tell the colours apart. */
export function RungBadge({ rung, className }: { rung: Rung; className?: string }) {
  const nameOf = useRungName();
  return (
    <Badge tone={rung} className={className}>
      <svg aria-hidden="true" viewBox="0 0 14 10" className="h-2.5 w-3.5 fill-current">
        {Object.values(HEIGHTS).map((step) => (
          <rect
            key={step}
            x={step * 3 - 3}
            y={10 - step * 2}
            width="2"
            height={step * 2}
            rx="0.5"
            opacity={step > HEIGHTS[rung] ? 0.25 : 1}
          />
        ))}
      </svg>
      {nameOf(rung)}
    </Badge>
  );
}

export function useRungName(): (rung: Rung) => string {
  const t = useMessages();
  return (rung) => t(`rung.${rung}`);
}

export function Avatar({ name, className }: { name: string; className?: string }) {
  const initials = name.replace(/@.*/, "").match(/(?<![\p{L}\p{N}])[\p{L}\p{N}]/gu) ?? ["?"];
  return (
    <span
      aria-hidden
      className={cn(
        "inline-flex size-6 shrink-0 select-none items-center justify-center rounded-full bg-sunken font-semibold text-[10px] text-muted uppercase ring-1 ring-line",
        className,
      )}
    >
      {initials.slice(0, 2).join("")}
    </span>
  );
}
