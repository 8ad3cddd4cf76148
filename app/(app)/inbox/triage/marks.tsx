"use client";

import { ChevronDown, ChevronsUp, ChevronUp, type LucideIcon, Minus } from "lucide-react";
import { useFormatter } from "next-intl";
import { useSyncExternalStore } from "react";
import type { Priority } from "#engine/steps/triage.ts";
import { DAY, HOUR, MINUTE, SECOND } from "#platform/base/time.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, cn } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export const PRIORITY_ICONS: Record<Priority, LucideIcon> = {
  urgent: ChevronsUp,
  high: ChevronUp,
  normal: Minus,
  low: ChevronDown,
};

export function PriorityBadge({ priority }: { priority: Priority }) {
  const t = useMessages();
  const Icon = PRIORITY_ICONS[priority];
  if (priority === "normal") return null;
  return (
    <Badge
      tone={priority === "urgent" ? "danger" : priority === "high" ? "warning" : "neutral"}
      className="gap-0.5 pl-1"
    >
      <Icon aria-hidden className="size-3.5" />
      <span className="sr-only">{t("priority")}: </span>
      {t(`priorities.${priority}`)}
    </Badge>
  );
}

export function Tag({ name }: { name: string }) {
  return (
    <Badge title={name} className="min-w-0 max-w-28 shrink border border-ink/20 bg-transparent font-normal text-ink">
      <span className="truncate">{name}</span>
    </Badge>
  );
}

/** By the clock on the wall, since that is how long a person has. It takes a colour once the target warns. */
export function TimeLeft({ dueAt, warnAt }: { dueAt: number; warnAt: number | null }) {
  const t = useMessages();
  const format = useFormat();
  const { number } = useFormatter();
  const now = useSyncExternalStore(onTick, thisTick, () => 0);
  if (!now) return null;
  const span = Math.abs(dueAt - now);
  const [unit, size] =
    span >= 2 * DAY
      ? (["day", DAY] as const)
      : span >= 2 * HOUR
        ? (["hour", HOUR] as const)
        : (["minute", MINUTE] as const);
  const time = number(Math.max(1, Math.floor(span / size)), { style: "unit", unit });
  const late = dueAt <= now;
  return (
    <span
      title={t("dueAt", { when: format.dateTime(dueAt) })}
      className={cn(late ? "font-medium text-danger" : (warnAt ?? dueAt) <= now && "font-medium text-warning")}
    >
      {t(late ? "late" : "left", { time })}
    </span>
  );
}

const TICK = 20 * SECOND;
const thisTick = () => Math.ceil(Date.now() / TICK) * TICK;

function onTick(tell: () => void) {
  const timer = setInterval(tell, TICK);
  return () => clearInterval(timer);
}
