"use client";

import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { useProblem } from "../_i18n/hooks.ts";
import { TONES, type Tone } from "./badge.tsx";
import { cn } from "./cn.ts";
import { type Help, HelpLink } from "./help-link.tsx";
import { useMessages } from "./messages.ts";

const ICONS: Partial<Record<Tone, LucideIcon>> = { danger: CircleAlert, warning: TriangleAlert, success: CircleCheck };

interface NoteProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Note({ tone = "neutral", icon, title, actions, className, children }: NoteProps) {
  const Icon = icon ?? ICONS[tone] ?? Info;
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={cn(
        "flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3 py-2.5 text-sm",
        TONES[tone],
        className,
      )}
    >
      <div className="flex min-w-0 grow basis-64 gap-2.5">
        <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
        <div className="wrap-anywhere min-w-0 grow">
          {title && <p className="font-medium">{title}</p>}
          {children && <div className="text-ink/85">{children}</div>}
        </div>
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

/** What went wrong and the way out, in the reader's language. Without a problem it shows nothing. */
export function ProblemNote({
  problem,
  tone = "danger",
  children,
  ...note
}: Omit<NoteProps, "title"> & { problem: Problem | null | undefined }) {
  const say = useProblem();
  if (!problem) return null;
  const { message, remedy } = say(problem);
  return (
    <Note tone={tone} title={message} {...note}>
      {remedy}
      {children}
    </Note>
  );
}

interface EmptyStateProps {
  icon?: LucideIcon;
  title: ReactNode;
  description?: ReactNode;
  /** The page of the manual that explains what belongs here. */
  help?: Help;
  className?: string;
  /** The buttons that lead on. */
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, description, help, className, children }: EmptyStateProps) {
  return (
    <div className={cn("flex flex-col items-center justify-center px-6 py-14 text-center", className)}>
      {Icon && (
        <span className="mb-4 flex size-11 items-center justify-center rounded-xl border bg-canvas text-muted">
          <Icon aria-hidden className="size-5" />
        </span>
      )}
      <p className="font-semibold">{title}</p>
      {description && <p className="mt-1 max-w-sm text-balance text-muted text-sm">{description}</p>}
      {children && <div className="mt-5 flex flex-wrap justify-center gap-2">{children}</div>}
      {help && <HelpLink help={help} className="mt-4" />}
    </div>
  );
}

/** It fades in late, so that a quick answer causes no flicker. A `problem` shows in its place. */
export function Loading({ className, problem }: { className?: string; problem?: Problem }) {
  const t = useMessages();
  if (problem) return <ProblemNote problem={problem} />;
  return (
    <div
      role="status"
      data-loading
      aria-label={t("loading")}
      className={cn("flex justify-center py-14 text-muted starting:opacity-0 transition-opacity delay-300", className)}
    >
      <LoaderCircle aria-hidden className="size-5 animate-spin" />
    </div>
  );
}
