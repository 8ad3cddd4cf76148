import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps } from "react";
import { cn } from "@/app/_ui/index.ts";

export const NAV_ROW =
  "flex h-8 shrink-0 items-center gap-2.5 whitespace-nowrap rounded-md px-2 font-medium text-muted text-sm -outline-offset-2 hover:bg-ink/5 hover:text-ink pointer-coarse:h-10";

export function NavLink({
  icon: Icon,
  current,
  className,
  children,
  ...link
}: ComponentProps<typeof Link> & { icon: LucideIcon; current: boolean }) {
  return (
    <Link
      // Next's default prefetch costs two requests a link, and brings nothing of a page that is rendered on request.
      prefetch={false}
      {...link}
      aria-current={current ? "page" : undefined}
      className={cn(NAV_ROW, current && "bg-ink/7 text-ink", className)}
    >
      <Icon aria-hidden className="size-4 shrink-0" />
      {children}
    </Link>
  );
}
