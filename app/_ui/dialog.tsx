"use client";

import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useRef } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { Button, IconButton } from "./button.tsx";
import { cn } from "./cn.ts";
import { useMessages } from "./messages.ts";
import { ProblemNote } from "./notes.tsx";

const WIDTHS = { sm: "sm:max-w-md", md: "sm:max-w-xl", lg: "sm:max-w-3xl", xl: "sm:max-w-5xl" };

interface DialogProps {
  /** Leave it out of a dialog that is mounted only while it shows. */
  open?: boolean;
  onOpenChange(open: boolean): void;
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof WIDTHS;
  /** Buttons, the main one last. */
  footer?: ReactNode;
  /** Makes the dialog a form, so that Enter, Ctrl+Enter or a `type="submit"` button in the footer calls this. */
  onSubmit?(form: FormData): void;
  /** Only the children show, edge to edge. */
  bare?: boolean;
  children?: ReactNode;
}

export function Dialog({
  open = true,
  onOpenChange,
  title,
  description,
  size = "md",
  footer,
  onSubmit,
  bare,
  children,
}: DialogProps) {
  const t = useMessages();
  const opener = useRef<Element>(null);
  const Body = onSubmit ? "form" : "div";
  return (
    <Primitive.Root open={open} onOpenChange={onOpenChange}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 bg-black/35" />
        <Primitive.Content
          {...(!description && { "aria-describedby": undefined })}
          data-dialog={bare ? "bare" : "sheet"}
          onKeyDown={onSubmit && submitByKey}
          onOpenAutoFocus={() => {
            opener.current = document.activeElement;
          }}
          onCloseAutoFocus={() => {
            if (opener.current instanceof HTMLElement && document.activeElement === document.body)
              opener.current.focus();
          }}
          className={cn(
            "fixed inset-x-0 z-40 mx-auto flex max-h-[88dvh] flex-col overflow-hidden border bg-surface shadow-float outline-none sm:top-[10dvh] sm:max-h-[80dvh] sm:w-[calc(100%-2rem)] sm:rounded-xl",
            bare ? "max-sm:top-0 max-sm:rounded-b-xl" : "max-sm:bottom-0 max-sm:rounded-t-xl",
            WIDTHS[size],
          )}
        >
          <div className={bare ? "sr-only" : "px-5 pt-4 pr-12 pb-2"}>
            <Primitive.Title className="font-semibold text-lg">{title}</Primitive.Title>
            {description && (
              <Primitive.Description className="mt-1 text-muted text-sm">{description}</Primitive.Description>
            )}
          </div>
          <Body
            className="flex min-h-0 flex-col"
            onSubmit={
              onSubmit &&
              ((event) => {
                event.preventDefault();
                event.stopPropagation();
                if (event.target instanceof HTMLFormElement) onSubmit(new FormData(event.target));
              })
            }
          >
            {bare ? children : <div className={cn("overflow-y-auto px-5 pt-2", children && "pb-5")}>{children}</div>}
            {footer && <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
          </Body>
          {!bare && (
            <Primitive.Close asChild>
              <IconButton icon={X} label={t("close")} className="absolute top-3 right-3" />
            </Primitive.Close>
          )}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** Plain Enter belongs to a text area or a button. This works from anywhere in the dialog. */
function submitByKey(event: KeyboardEvent<HTMLElement>) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  // A dialog opened from this one bubbles here too, and a field may have submitted the form already.
  if (!(event.target instanceof HTMLElement) || !event.currentTarget.contains(event.target)) return;
  if (event.defaultPrevented && event.target instanceof HTMLTextAreaElement) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.querySelector<HTMLElement>("[type=submit]")?.click();
}

interface FormProps extends Omit<DialogProps, "footer">, Pick<CancelOrProps, "action" | "disabled" | "shortcut"> {
  submission?: { pending: boolean; problem?: Problem };
  /** Offers Cancel beside the main button. */
  cancel?: boolean;
}

/** A column of fields, with the problem of the last attempt under them. */
export function FormDialog({ action, disabled, shortcut, submission, cancel, children, ...dialog }: FormProps) {
  const button = { type: "submit", variant: "primary", disabled, shortcut, pending: submission?.pending } as const;
  return (
    <Dialog
      {...dialog}
      footer={cancel ? <CancelOr action={action} {...button} /> : <Button {...button}>{action}</Button>}
    >
      <div className="flex flex-col gap-4">
        {children}
        <ProblemNote problem={submission?.problem} />
      </div>
    </Dialog>
  );
}

interface ConfirmProps extends Omit<DialogProps, "footer" | "onSubmit"> {
  /** The button's label, a verb. */
  action: string;
  pending?: boolean;
  onConfirm(): void;
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({ action, pending, onConfirm, ...dialog }: ConfirmProps) {
  const footer = <CancelOr action={action} type="button" variant="danger" pending={pending} onClick={onConfirm} />;
  return <Dialog size="sm" {...dialog} footer={footer} />;
}

interface CancelOrProps extends ComponentProps<typeof Button> {
  /** The main button's label, a verb. */
  action: string;
  /** In place of closing the dialog as Escape does. */
  onCancel?(): void;
}

/** A footer of Cancel and a main button, which submits the dialog unless told otherwise. */
export function CancelOr({ action, onCancel, ...button }: CancelOrProps) {
  const cancel = <Button onClick={onCancel}>{useMessages()("cancel")}</Button>;
  return (
    <>
      {onCancel ? cancel : <Primitive.Close asChild>{cancel}</Primitive.Close>}
      <Button type="submit" variant="primary" {...button}>
        {action}
      </Button>
    </>
  );
}
