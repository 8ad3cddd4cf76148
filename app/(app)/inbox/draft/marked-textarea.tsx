import type { ComponentProps } from "react";
import { cn } from "@/app/_ui/index.ts";

export const BOX = "wrap-anywhere min-h-24 whitespace-pre-wrap px-4 py-3 pointer-coarse:text-lg";

/** A copy of the text lies under the field. It carries the marks, and makes the field as tall as its text. */
export function MarkedTextarea({
  value,
  marks,
  className,
  ...props
}: ComponentProps<"textarea"> & { value: string; marks: string[] }) {
  const longestFirst = marks
    .toSorted((a, b) => b.length - a.length)
    .map((mark) => mark.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const parts = (marks.length > 0 ? value.split(new RegExp(`(${longestFirst.join("|")})`)) : [value]).map(
    (part, position) => ({ part, position }),
  );
  return (
    <div className="relative">
      <div aria-hidden className={cn(BOX, "text-transparent", className)}>
        {parts.map(({ part, position }) =>
          position % 2 === 0 ? (
            part
          ) : (
            <mark
              key={position}
              className="rounded-xs bg-warning-soft text-transparent shadow-[0_2px_var(--color-warning)]"
            >
              {part}
            </mark>
          ),
        )}{" "}
      </div>
      <textarea
        {...props}
        value={value}
        className={cn(BOX, "absolute inset-0 size-full resize-none overflow-hidden outline-none", className)}
      />
    </div>
  );
}
