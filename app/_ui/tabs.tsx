"use client";

import { Tabs as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { cn } from "./cn.ts";

interface TabsProps<Value extends string> {
  /** Names the row of tabs for a screen reader. */
  label: string;
  tabs: { value: Value; label: ReactNode; count?: number }[];
  value: Value;
  onValueChange(value: Value): void;
  className?: string;
  panelClassName?: string;
  /** The chosen tab's content. */
  children?: ReactNode;
}

export function Tabs<Value extends string>({
  label,
  tabs,
  value,
  onValueChange,
  className,
  panelClassName,
  children,
}: TabsProps<Value>) {
  return (
    <Primitive.Root value={value} onValueChange={(chosen) => onValueChange(chosen as Value)} className={className}>
      <Primitive.List
        aria-label={label}
        className="flex shrink-0 gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]"
      >
        {tabs.map((tab) => (
          <Primitive.Trigger
            key={tab.value}
            value={tab.value}
            className="flex h-9 items-center gap-1.5 whitespace-nowrap border-transparent border-b-2 font-medium text-muted text-sm -outline-offset-2 hover:text-ink data-[state=active]:border-ink data-[state=active]:text-ink"
          >
            {tab.label}
            {tab.count !== undefined && <span className="font-normal text-muted tabular-nums">{tab.count}</span>}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      <Primitive.Content value={value} className={cn("outline-none", children && "pt-4", panelClassName)}>
        {children}
      </Primitive.Content>
    </Primitive.Root>
  );
}
