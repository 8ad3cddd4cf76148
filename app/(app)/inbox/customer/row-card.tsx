"use client";

import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { RowWords } from "./use-row-words.ts";

/** Two lines that unfold into all of the row's fields. */
export function RowCard({ words: { name, gist, fields }, children }: { words: RowWords; children?: ReactNode }) {
  return (
    <li className="rounded-lg border bg-surface">
      <details className="group">
        <summary className="flex cursor-pointer list-none items-start gap-2 rounded-lg px-2.5 py-1.5">
          <span className="min-w-0 grow">
            <bdi className="block truncate font-medium">{name}</bdi>
            <bdi className="wrap-anywhere line-clamp-2 text-muted text-xs">{gist}</bdi>
          </span>
          <ChevronRight aria-hidden className="mt-1 size-3.5 shrink-0 text-muted group-open:rotate-90" />
        </summary>
        <dl className="wrap-anywhere grid grid-cols-[fit-content(45%)_1fr] gap-x-3 gap-y-1 border-t px-2.5 py-2 text-xs">
          {fields.map(([title, value]) => (
            <Fragment key={title}>
              <dt className="text-muted">{title}</dt>
              <dd dir="auto">
                {/^https:\/\/\S+$/.test(value) ? (
                  <a href={value} target="_blank" rel="noreferrer" className="link">
                    {URL.parse(value)?.host ?? value}
                  </a>
                ) : (
                  value
                )}
              </dd>
            </Fragment>
          ))}
        </dl>
      </details>
      {children && <div className="px-2.5 pb-2">{children}</div>}
    </li>
  );
}
