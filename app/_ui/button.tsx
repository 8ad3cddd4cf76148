"use client";

import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps } from "react";
import { useHydrated } from "../_client/hydrated.ts";
import { cn } from "./cn.ts";

const VARIANTS = {
  primary: "bg-accent text-on-accent shadow-card hover:bg-accent/90",
  secondary: "border border-line-strong/70 bg-raised text-ink shadow-card hover:bg-sunken",
  ghost: "text-muted hover:bg-ink/6 hover:text-ink",
  danger: "border border-danger/30 bg-raised text-danger shadow-card hover:bg-danger-soft",
};

const SIZES = { sm: "h-7 px-2 pointer-coarse:h-9", md: "h-8 px-3 pointer-coarse:h-10", lg: "h-10 px-4 text-base" };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  icon?: LucideIcon;
}

export function buttonClass({ variant = "secondary", size = "md" }: Look = {}, className?: string): string {
  return cn(
    "inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium text-sm disabled:pointer-events-none disabled:opacity-50",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export type ButtonProps = ComponentProps<"button"> &
  Look & {
    /** Shows a spinner and takes no clicks. */
    pending?: boolean;
    /** The hotkey to show. `useHotkeys` binds it. */
    shortcut?: string;
  };

export function Button({ variant, size, icon, pending, shortcut, className, children, ...props }: ButtonProps) {
  const Icon = pending ? LoaderCircle : icon;
  return (
    <button
      type="button"
      {...props}
      disabled={props.disabled || pending}
      className={buttonClass({ variant, size }, className)}
    >
      {Icon && <Icon aria-hidden className={cn("size-4 shrink-0", pending && "animate-spin")} />}
      {children}
      {shortcut && <Kbd aria-hidden keys={shortcut} className="-mr-1 ml-0.5 text-current max-md:hidden" />}
    </button>
  );
}

export function IconButton({ label, className, ...props }: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button
      variant="ghost"
      aria-label={label}
      title={label}
      {...props}
      className={cn("aspect-square px-0", className)}
    />
  );
}

export function LinkButton({
  variant,
  size,
  icon: Icon,
  className,
  children,
  ...props
}: ComponentProps<typeof Link> & Look) {
  return (
    <Link prefetch={false} {...props} className={buttonClass({ variant, size }, className)}>
      {Icon && <Icon aria-hidden className="size-4 shrink-0" />}
      {children}
    </Link>
  );
}

const KEY_SIGNS: Record<string, string> = { enter: "↵", shift: "⇧", escape: "Esc", arrowup: "↑", arrowdown: "↓" };

/** A key as `useHotkeys` names it. */
export function Kbd({ keys, className, ...props }: ComponentProps<"kbd"> & { keys: string }) {
  const mod = useHydrated() && /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
  const signs = keys.split("+").map((key) => (key === "mod" ? mod : (KEY_SIGNS[key] ?? key.toUpperCase())));
  return (
    <kbd
      {...props}
      className={cn(
        "inline-flex h-[18px] min-w-[18px] shrink-0 items-center justify-center rounded border border-current/25 px-1 font-medium font-sans text-[11px] text-muted leading-none",
        className,
      )}
    >
      {signs.join(" ")}
    </kbd>
  );
}
