"use client";

import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { Kbd } from "./button.tsx";
import { cn } from "./cn.ts";

const ITEM =
  "flex min-h-8 cursor-default select-none items-center gap-2 rounded-md px-2 text-sm outline-none data-highlighted:bg-ink/7 data-disabled:opacity-50 pointer-coarse:min-h-10";

/** `trigger` is one button. */
export function Menu({
  trigger,
  className,
  ...props
}: ComponentProps<typeof DropdownMenu.Content> & { trigger: ReactNode }) {
  const content = useRef<HTMLDivElement>(null);
  // No key leads out of an open menu, and a click outside closes it by itself. So when the focus leaves, a toast or a
  // menu that closed a moment ago is handing it back, late.
  function keepFocus(event: Event) {
    event.preventDefault();
    if (content.current?.dataset.state === "open") content.current.focus();
  }
  // The trigger gets the focus back a moment after the menu has closed, by when the person may be typing elsewhere.
  // Radix sees to that after a click outside, and must then run so as to forget the click.
  const clickedOutside = useRef(false);
  function leaveTakenFocus(event: Event) {
    if (!clickedOutside.current && document.activeElement !== document.body) event.preventDefault();
    clickedOutside.current = false;
  }
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          ref={content}
          onFocusOutside={keepFocus}
          onPointerDownOutside={() => {
            clickedOutside.current = true;
          }}
          onCloseAutoFocus={leaveTakenFocus}
          align="end"
          sideOffset={4}
          collisionPadding={8}
          {...props}
          className={cn(
            "z-50 max-h-(--radix-dropdown-menu-content-available-height) min-w-52 overflow-y-auto rounded-lg border bg-raised p-1 shadow-float outline-none",
            className,
          )}
        />
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

type ItemProps = ComponentProps<typeof DropdownMenu.Item> & { icon?: LucideIcon; shortcut?: string; danger?: boolean };

export function MenuItem({ icon: Icon, shortcut, danger, className, children, ...props }: ItemProps) {
  return (
    <DropdownMenu.Item {...props} className={cn(ITEM, danger && "text-danger", className)}>
      {Icon && <Icon aria-hidden className={cn("size-4 shrink-0", !danger && "text-muted")} />}
      <span className="grow">{children}</span>
      {shortcut && <Kbd aria-hidden keys={shortcut} className="ml-4 max-md:hidden" />}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return <DropdownMenu.Label className="px-2 py-1 text-muted text-xs">{children}</DropdownMenu.Label>;
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: { value: Value; label: ReactNode }[];
  onChange(value: Value): void;
}

export function MenuChoice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <DropdownMenu.RadioGroup value={value} aria-label={label}>
      <MenuLabel>{label}</MenuLabel>
      {options.map((option) => (
        <DropdownMenu.RadioItem
          key={option.value}
          value={option.value}
          onSelect={() => onChange(option.value)}
          className={ITEM}
        >
          <Check aria-hidden className={cn("size-4 text-accent", option.value !== value && "invisible")} />
          {option.label}
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}
