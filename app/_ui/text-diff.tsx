"use client";

import { useMemo } from "react";
import { cn } from "./cn.ts";
import { differenceOf } from "./difference.ts";

export function TextDiff({ before, after, className }: { before: string; after: string; className?: string }) {
  const { parts, rewritten } = useMemo(() => differenceOf(before, after), [before, after]);
  return (
    <p className={cn("wrap-anywhere whitespace-pre-wrap", className)}>
      {[...parts.entries()].map(([position, { value, added, removed }]) => {
        if (added)
          return (
            <ins
              key={position}
              className={cn(
                "rounded-xs bg-success-soft text-success decoration-success/40",
                rewritten && "mt-1.5 block px-2 py-1 no-underline",
              )}
            >
              {value}
            </ins>
          );
        if (removed)
          return (
            <del
              key={position}
              className={cn(
                "rounded-xs bg-danger-soft text-danger",
                rewritten && "block px-2 py-1 decoration-danger/40",
              )}
            >
              {value}
            </del>
          );
        return value;
      })}
    </p>
  );
}
