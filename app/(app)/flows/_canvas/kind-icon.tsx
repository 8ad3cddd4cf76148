import { Box, createLucideIcon, type LucideIcon } from "lucide-react";
import { STEP_KINDS, stepKind } from "#engine/steps/kinds.ts";
import type { StepKind } from "#engine/steps/step.ts";
import { cn } from "@/app/_ui/index.ts";

const TONES: Record<StepKind["tone"], string> = {
  decides: "bg-accent-soft text-accent",
  finds: "bg-rule-soft text-rule",
  template: "bg-success-soft text-success",
  model: "bg-model-soft text-model",
  agent: "bg-agent-soft text-agent",
  person: "bg-person-soft text-person",
  acts: "bg-sunken text-muted",
};

const ICONS = new Map(STEP_KINDS.map(({ kind, icon }) => [kind, createLucideIcon(icon)]));

export function iconOf(kind: string): LucideIcon {
  return ICONS.get(kind) ?? Box;
}

export function KindIcon({ kind }: { kind: string }) {
  const Icon = iconOf(kind);
  const tone = TONES[stepKind(kind)?.tone ?? "acts"];
  return (
    <span aria-hidden className={cn("flex size-7 shrink-0 items-center justify-center rounded-lg", tone)}>
      <Icon className="size-4" />
    </span>
  );
}
