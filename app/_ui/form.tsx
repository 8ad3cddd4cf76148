"use client";

import { ChevronDown } from "lucide-react";
import { Switch as SwitchPrimitive } from "radix-ui";
import {
  type ComponentProps,
  createContext,
  type FormEvent,
  type KeyboardEvent,
  type ReactNode,
  useContext,
  useId,
} from "react";
import { cn } from "./cn.ts";
import { useFieldError } from "./field-errors.ts";

const FieldContext = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>({});

interface FieldProps {
  /** Without one, give the control an `aria-label`. */
  label?: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** Labels the one `Input`, `Textarea` or `Select` inside it, and shows an action's errors about that one's `name`. */
export function Field({ label, hint, error: given, className, children }: FieldProps) {
  const id = useId();
  const { found, listeners } = useFieldError();
  const error = given || found;
  const note = error || hint;
  return (
    <div {...listeners} className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      {label && (
        <label htmlFor={id} className="font-medium text-sm">
          {label}
        </label>
      )}
      <FieldContext value={{ id, "aria-describedby": note ? `${id}-note` : undefined, "aria-invalid": Boolean(error) }}>
        {children}
      </FieldContext>
      {note && (
        <p
          id={`${id}-note`}
          role={found ? "alert" : undefined}
          className={cn("wrap-anywhere text-xs", error ? "text-danger" : "text-muted")}
        >
          {note}
        </p>
      )}
    </div>
  );
}

// Phones zoom in on a field whose text is under 16 px.
const CONTROL =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-base text-ink outline-none focus:border-accent focus:ring-2 focus:ring-accent/25 disabled:bg-sunken disabled:text-muted aria-invalid:border-danger aria-invalid:focus:ring-danger/25 pointer-coarse:text-lg";

/** `onValue` is `onChange` for those who need only the text. */
type ControlProps<Tag extends "input" | "textarea" | "select"> = ComponentProps<Tag> & {
  onValue?(value: string): void;
};

function useControl<Props extends Pick<ControlProps<"input">, "onValue">>({ onValue, ...props }: Props) {
  const onChange = onValue && (({ target }: { target: { value: string } }) => onValue(target.value));
  return { ...useContext(FieldContext), onChange, ...props };
}

export function Input({ className, ...props }: ControlProps<"input">) {
  return <input {...useControl(props)} className={cn(CONTROL, "h-8 pointer-coarse:h-10", className)} />;
}

/** With `submitOnEnter`, Enter submits its form and Shift+Enter starts a new line. */
export function Textarea({
  submitOnEnter,
  className,
  ...props
}: ControlProps<"textarea"> & { submitOnEnter?: boolean }) {
  return (
    <textarea
      rows={4}
      onKeyDown={submitOnEnter ? submit : undefined}
      {...useControl(props)}
      className={cn(CONTROL, "block py-1.5", className)}
    />
  );
}

function submit(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** The browser's own list, with `option` children. `className` sizes it. */
export function Select({ className, ...props }: ControlProps<"select">) {
  return (
    <span className={cn("relative block min-w-0", className)}>
      <select {...useControl(props)} className={cn(CONTROL, "h-8 appearance-none truncate pr-7 pointer-coarse:h-10")} />
      <ChevronDown
        aria-hidden
        className="pointer-events-none absolute top-1/2 right-2 size-4 -translate-y-1/2 text-muted"
      />
    </span>
  );
}

export function Options<Value extends string | number>({
  of,
  label = String,
}: {
  of: readonly Value[];
  label?(value: Value): string;
}) {
  return of.map((value) => (
    <option key={value} value={value}>
      {label(value)}
    </option>
  ));
}

export function MailboxOptions({ of }: { of: { id: string; address: string }[] }) {
  return of.map(({ id, address }) => (
    <option key={id} value={id}>
      {address}
    </option>
  ));
}

interface Labelled {
  /** Without one, give the control an `aria-label`. */
  label?: ReactNode;
  hint?: ReactNode;
}

export function Switch({ label, hint, className, ...props }: ComponentProps<typeof SwitchPrimitive.Root> & Labelled) {
  const id = useId();
  return (
    <div className={cn("flex items-start justify-between gap-4", className)}>
      {label && <Caption id={id} label={label} hint={hint} />}
      <SwitchPrimitive.Root
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...props}
        className="h-5 w-9 shrink-0 rounded-full bg-muted/50 p-0.5 transition-colors disabled:opacity-50 data-[state=checked]:bg-accent"
      >
        <SwitchPrimitive.Thumb className="block size-4 rounded-full bg-surface shadow-card transition-transform data-[state=checked]:translate-x-4" />
      </SwitchPrimitive.Root>
    </div>
  );
}

export function Checkbox({ label, hint, className, ...props }: ComponentProps<"input"> & Labelled) {
  const id = useId();
  return (
    <div className={cn("flex items-start gap-2.5", className)}>
      <input
        type="checkbox"
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...props}
        className="mt-0.5 size-4 shrink-0"
      />
      {label && <Caption id={props.id ?? id} label={label} hint={hint} />}
    </div>
  );
}

function Caption({ id, label, hint }: Labelled & { id: string }) {
  return (
    <div className="min-w-0">
      <label htmlFor={id} className="block font-medium text-sm">
        {label}
      </label>
      {hint && (
        <p id={`${id}-hint`} className="mt-0.5 text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

/** Props for a form whose fields go to `submit`. Before scripts load it posts, so no password lands in an address. */
export function submitsTo(submit: (form: FormData) => void) {
  return {
    method: "post",
    onSubmit(event: FormEvent<HTMLFormElement>) {
      event.preventDefault();
      submit(new FormData(event.currentTarget));
    },
  };
}

/** The list with the item if it lacked it, and else without: what a click on a tick box does. */
export function toggled<Item>(items: Item[], item: Item): Item[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}
