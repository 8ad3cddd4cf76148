import { Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { Button, CancelOr, ConfirmDialog, Dialog, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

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
          {t("delete.action")}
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
          title={t(`${asking}.title`)}
          description={t(`${asking}.help`)}
          action={t(`${asking}.action`)}
          onConfirm={() => (asking === "delete" ? remove?.().then(closeIfDone) : close())}
        />
      )}
    </>
  );
}
