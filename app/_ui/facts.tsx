import { Fragment, type ReactNode } from "react";
import { cn } from "./cn.ts";

/** Names and their values, in two columns. */
export function Facts({ of, className }: { of: (readonly ReactNode[])[]; className?: string }) {
  return (
    <dl className={cn("grid grid-cols-[auto_1fr] gap-x-4 gap-y-1", className)}>
      {[...of.entries()].map(([position, [name, value]]) => (
        <Fragment key={position}>
          <dt className="text-muted">{name}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
