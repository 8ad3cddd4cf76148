import type { ComponentProps } from "react";
import { htmlOf, type Line } from "#engine/mail/formatted.ts";
import { cn } from "@/app/_ui/index.ts";

/** How formatted text looks, in the editor too. */
export const FORMATTED =
  "wrap-anywhere whitespace-break-spaces [&_a]:text-accent [&_a]:underline [&_b]:font-semibold [&_mark]:rounded-xs [&_mark]:bg-warning-soft [&_mark]:text-inherit [&_mark]:shadow-[0_2px_var(--color-warning)] [&_ol]:list-decimal [&_ol]:pl-6 [&_ul]:list-disc [&_ul]:pl-6";

/** The very HTML that would leave. */
export function FormattedText({ lines, className, ...props }: ComponentProps<"div"> & { lines: Line[] }) {
  return (
    <div
      {...props}
      className={cn(FORMATTED, "whitespace-normal", className)}
      // biome-ignore lint/security/noDangerouslySetInnerHtml: `htmlOf` escapes all text, and writes only tags of its own.
      dangerouslySetInnerHTML={{ __html: htmlOf(lines) }}
    />
  );
}
