"use client";

import { Fragment, type ReactNode, useMemo } from "react";
import { cn } from "./cn.ts";
import { differenceOf } from "./difference.ts";

interface Props {
  before: string;
  after: string;
  /** Matches each piece that is compared as a whole, and leaves nothing out. */
  words?: RegExp;
  show?(part: string): ReactNode;
  className?: string;
}

export function TextDiff({ before, after, words, show = String, className }: Props) {
  const { parts, rewritten } = useMemo(() => differenceOf(before, after, words), [before, after, words]);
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
              {show(value)}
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
              {show(value)}
            </del>
          );
        return <Fragment key={position}>{show(value)}</Fragment>;
      })}
    </p>
  );
}
