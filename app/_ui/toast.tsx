"use client";

import { useCallback } from "react";
import { Toaster as Sonner, toast } from "sonner";
import { problemOf } from "../_client/call.ts";
import { useProblem } from "../_i18n/hooks.ts";
import { useMessages } from "./messages.ts";

export { toast };

const CLASS_NAMES = {
  toast:
    "pointer-events-auto flex w-full items-center gap-2.5 rounded-lg border bg-raised px-3.5 py-2.5 font-sans text-ink text-sm shadow-float",
  content: "wrap-anywhere min-w-0 grow",
  title: "font-medium",
  description: "text-muted!",
  actionButton: "flex h-7 shrink-0 items-center gap-1.5 rounded-md px-2 font-medium text-accent hover:bg-accent-soft",
  success: "[&_[data-icon]]:text-success",
  error: "[&_[data-icon]]:text-danger",
};

export function Toaster() {
  const t = useMessages();
  return (
    <Sonner
      position="bottom-left"
      offset={{ left: "var(--toast-left)", bottom: 72 }}
      // No wider than the inbox's list, so that it never covers the draft. It lies over dialogs, but under menus.
      className="z-45! [body:has([role=dialog]_nav)_&]:z-30! [--toast-left:1rem] lg:[--toast-left:14.5rem] min-[601px]:[--width:17rem]! min-[87.5rem]:[--width:19rem]!"
      mobileOffset={{ bottom: 76 }}
      visibleToasts={2}
      expand
      containerAriaLabel={t("notifications")}
      toastOptions={{ unstyled: true, classNames: CLASS_NAMES }}
    />
  );
}

/** Shows a failed call's cause and remedy. */
export function useProblemToast(): (error: unknown) => void {
  const say = useProblem();
  return useCallback(
    (error) => {
      const { code, message, remedy } = say(problemOf(error));
      toast.error(message, { id: code, description: remedy, duration: 10_000 });
    },
    [say],
  );
}
