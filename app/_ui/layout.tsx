"use client";

import { type ComponentProps, type ReactNode, useEffect } from "react";
import { cn } from "./cn.ts";
import { PreferencesMenu } from "./preferences.tsx";

/** A screen's padded column. Settings screens are already inside one. */
export function Page({ wide, className, ...props }: ComponentProps<"div"> & { wide?: boolean }) {
  return (
    <div
      {...props}
      className={cn(
        "mx-auto flex w-full flex-col gap-6 px-4 py-6 md:px-8 md:py-9",
        wide ? "max-w-6xl" : "max-w-3xl",
        className,
      )}
    />
  );
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Sortroom`;
  }, [title]);
}

interface Heading {
  description?: ReactNode;
  actions?: ReactNode;
}

/** The screen's `h1`, which also names the browser's tab. */
export function PageHeader({ title, description, actions }: Heading & { title: string }) {
  useTitle(title);
  return (
    <HeadingRow description={description} actions={actions}>
      <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
    </HeadingRow>
  );
}

type CardProps = Omit<ComponentProps<"section">, "title"> & Heading & { title?: ReactNode };

export function Card({ title, description, actions, className, children, ...props }: CardProps) {
  return (
    <section {...props} className={cn("min-w-0 rounded-xl border bg-surface p-4 shadow-card md:p-5", className)}>
      {title && (
        <HeadingRow description={description} actions={actions} className={children ? "mb-4" : ""}>
          <h2 className="font-semibold">{title}</h2>
        </HeadingRow>
      )}
      {children}
    </section>
  );
}

function HeadingRow({ description, actions, className, children }: Heading & ComponentProps<"div">) {
  return (
    <div className={cn("flex flex-wrap items-start justify-between gap-x-6 gap-y-3", className)}>
      <div className="min-w-0 grow basis-56">
        {children}
        {description && <p className="mt-1 max-w-prose text-muted text-sm">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

/** Styles the plain `thead`, `tr`, `th` and `td` inside it, and scrolls sideways on a phone. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard.
    <section aria-label={label} tabIndex={0} className="relative overflow-x-auto rounded-lg border">
      <table
        {...props}
        className={cn(
          "w-full text-left text-sm [:where(&)_tbody_tr]:border-t [:where(&)_td]:px-3 [:where(&)_td]:py-2 [:where(&)_th]:whitespace-nowrap [:where(&)_th]:px-3 [:where(&)_th]:py-2 [:where(&)_th]:font-medium [:where(&)_thead]:bg-canvas [:where(&)_thead]:text-muted [:where(&)_thead]:text-xs",
          className,
        )}
      />
    </section>
  );
}

export function Logo({ className }: { className?: string }) {
  return (
    <span className={cn("inline-flex items-center gap-2 font-semibold text-[15px] tracking-tight", className)}>
      <span aria-hidden className="size-6 bg-[url(/icon.svg)] bg-contain" />
      Sortroom
    </span>
  );
}

/** The frame of a page outside the shell, such as signing in. `className` sets the column's width. */
export function Standalone({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <div className="flex min-h-dvh flex-col">
      <header className="flex items-center justify-between px-5 py-4">
        <Logo />
        <PreferencesMenu />
      </header>
      <main className={cn("mx-auto flex w-full max-w-md flex-col gap-6 px-4 pt-[6dvh] pb-16", className)}>
        {children}
      </main>
    </div>
  );
}
