import type { ReactNode } from "react";
import { cn } from "@/app/_ui/index.ts";

/** One entry of a `dl`: a name, a large value and a line about it. */
export function Figure({
  label,
  note,
  className,
  children,
}: Record<"label" | "children", ReactNode> & { note?: ReactNode; className?: string }) {
  return (
    <div className={cn("min-w-0", className)}>
      <dt className="text-muted text-xs">{label}</dt>
      <dd className="mt-0.5 font-semibold text-xl tabular-nums tracking-tight">{children}</dd>
      {note && <dd className="mt-0.5 text-muted text-xs">{note}</dd>}
    </div>
  );
}
