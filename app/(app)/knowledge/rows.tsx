import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/app/_ui/index.ts";

export function Rows({ children }: { children: ReactNode }) {
  return (
    <Card className="overflow-hidden p-0 md:p-0">
      <ul className="divide-y">{children}</ul>
    </Card>
  );
}

interface RowProps {
  icon?: LucideIcon;
  title: string;
  aside?: ReactNode;
  onClick(): void;
  children: ReactNode;
}

export function Row({ icon: Icon, title, aside, onClick, children }: RowProps) {
  return (
    <li>
      <button
        type="button"
        onClick={onClick}
        className="flex w-full items-start gap-3 px-4 py-3 text-left -outline-offset-2 hover:bg-sunken/60"
      >
        {Icon && <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />}
        <span className="wrap-anywhere min-w-0 grow">
          <span className="block font-medium">{title}</span>
          <span className="block text-muted text-sm">{children}</span>
        </span>
        {aside && <span className="mt-0.5 shrink-0 text-muted text-xs tabular-nums">{aside}</span>}
      </button>
    </li>
  );
}
