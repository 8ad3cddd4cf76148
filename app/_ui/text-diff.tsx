"use client";

import { diffWordsWithSpace } from "diff";
import { useMemo } from "react";
import { cn } from "./cn.ts";

export function TextDiff({ before, after, className }: { before: string; after: string; className?: string }) {
  const parts = useMemo(() => {
    // Two long, unrelated texts take quadratic time, and then read better as one replacement anyway.
    const changes = diffWordsWithSpace(before, after, { maxEditLength: 1000 }) ?? [
      { value: before, added: false, removed: true },
      { value: after, added: true, removed: false },
    ];
    return changes.map((change, position) => ({ ...change, position }));
  }, [before, after]);
  return (
    <p className={cn("wrap-anywhere whitespace-pre-wrap", className)}>
      {parts.map(({ value, added, removed, position }) => {
        if (added)
          return (
            <ins key={position} className="rounded-xs bg-success-soft text-success decoration-success/40">
              {value}
            </ins>
          );
        if (removed)
          return (
            <del key={position} className="rounded-xs bg-danger-soft text-danger">
              {value}
            </del>
          );
        return value;
      })}
    </p>
  );
}
