"use client";

import { Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { useFormat } from "@/app/_i18n/index.ts";

/** A file to download. */
export function FileChip({
  name,
  size,
  href,
  children,
}: {
  name: string;
  size: number;
  href?: string;
  children?: ReactNode;
}) {
  const format = useFormat();
  return (
    <span className="flex min-w-0 max-w-full items-center rounded-md border bg-surface text-sm">
      <a
        download
        href={href}
        className="flex min-h-7 min-w-0 items-center gap-1.5 rounded-md px-2 py-0.5 hover:bg-canvas"
      >
        <Paperclip aria-hidden className="size-3.5 shrink-0 text-muted" />
        <bdi className="wrap-anywhere">{name}</bdi>
        <span className="shrink-0 text-muted text-xs">{format.bytes(size)}</span>
      </a>
      {children}
    </span>
  );
}
