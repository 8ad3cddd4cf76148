"use client";

import { CircleHelp } from "lucide-react";
import Link from "next/link";
import type { ComponentProps } from "react";
import { cn } from "./cn.ts";
import { useMessages } from "./messages.ts";

/** A page of docs/ without its ending. Only the reference takes an anchor, since the guide's differ by language. */
export type Help = `${"guide" | "reference"}/${string}`;

export function HelpLink({
  help,
  className,
  children,
  ...link
}: Omit<ComponentProps<typeof Link>, "href"> & { help: Help }) {
  const t = useMessages();
  return (
    <Link
      {...link}
      href={`/help/${help}`}
      prefetch={false}
      className={cn("link inline-flex items-center gap-1.5 text-sm", className)}
    >
      <CircleHelp aria-hidden className="size-3.5 shrink-0" />
      {children ?? t("help")}
    </Link>
  );
}
