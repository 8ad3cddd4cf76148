"use client";

import { Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { messagesHook } from "../_i18n/index.ts";
import { Button } from "./button.tsx";
import { CancelOr, ConfirmDialog, Dialog } from "./dialog.tsx";
import { ProblemNote } from "./notes.tsx";

interface EditDialogProps {
  title: string;
  description?: string;
  readOnly?: boolean;
  action: { pending: boolean; problem: Problem | undefined };
  /** Both resolve to undefined on failure, which keeps the dialog open. */
  save(field: (name: string) => string): Promise<unknown>;
  remove?: (() => Promise<unknown>) | undefined;
  close(): void;
  children: ReactNode;
}

/** A form that asks before it deletes, and before a stray Escape throws typed text away. */
export function EditDialog({ title, description, readOnly, action, save, remove, close, children }: EditDialogProps) {
  const t = useMessages();
  const typed = useRef(false);
  const [asking, setAsking] = useState<"delete" | "discard">();
  const closeIfDone = (answer: unknown) => (answer ? close() : setAsking(undefined));
  const footer = (
    <>
      {remove && (
        <Button variant="ghost" icon={Trash2} className="mr-auto" onClick={() => setAsking("delete")}>
          {t("delete")}
        </Button>
      )}
      <CancelOr action={t("save")} pending={action.pending} onCancel={close} />
    </>
  );
  return (
    <>
      <Dialog
        size="lg"
        title={title}
        description={description}
        footer={readOnly ? undefined : footer}
        onOpenChange={() => (typed.current ? setAsking("discard") : close())}
        onSubmit={(form) => readOnly || save((name) => String(form.get(name) ?? "")).then(closeIfDone)}
      >
        <div
          className="flex flex-col gap-4"
          onInput={() => {
            typed.current = true;
          }}
        >
          {children}
        </div>
        <ProblemNote problem={action.problem} className="mt-4" />
      </Dialog>
      {asking && (
        <ConfirmDialog
          onOpenChange={() => setAsking(undefined)}
          title={t(`title.${asking}`)}
          description={t(`help.${asking}`)}
          action={t(asking)}
          onConfirm={() => (asking === "delete" ? remove?.().then(closeIfDone) : close())}
        />
      )}
    </>
  );
}

const useMessages = messagesHook("edit-dialog", {
  title: { delete: "Delete it?", discard: "Discard your changes?" },
  help: { delete: "This cannot be undone.", discard: "What you typed has not been saved." },
});
