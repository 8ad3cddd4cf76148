"use client";

import { CalendarClock, Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, type OutputOf, useAction, useCommands, useViewer } from "@/app/_client/index.ts";
import { Button, cn, Field, FormDialog, Input, toast, useProblemToast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { type Shown, useDayName } from "./promise.ts";

type Status = OutputOf<"setPromise">["status"];

interface RowProps {
  promise: Shown;
  /** The key of its main button. */
  shortcut?: string;
  className?: string;
  children?: ReactNode;
}

export function PromiseRow({ promise, shortcut, className, children }: RowProps) {
  const t = useMessages();
  const showProblem = useProblemToast();
  const mayChange = useViewer().can("approve");
  const set = useAction("setPromise");
  const [moving, setMoving] = useState(false);
  const { draftId: id, words, status, daysLeft, sent } = promise;
  const day = useDayName()(promise.day);

  async function change(to: Status) {
    if (!(await set.run({ id, words, status: to })) || !sent || to === "open") return;
    const takeBack = () => call("setPromise", { id, words, status: "open" }).catch(showProblem);
    toast(t(`done.${to}`), { action: status === "open" && { label: t("takeBack"), onClick: takeBack } });
  }

  const offered = status === "offered";
  const accept = { label: t("offer", { day }), icon: CalendarClock, shortcut, run: () => change("open") };
  useCommands(mayChange && offered && shortcut ? [accept] : []);
  const due = daysLeft < 0 ? t("overdue", { day }) : t("due", { days: daysLeft, day });
  const small = { size: "sm", variant: "ghost" } as const;
  return (
    <li className={cn("flex flex-wrap items-center justify-end gap-x-3 gap-y-1.5 text-sm", className)}>
      <div className="wrap-anywhere min-w-0 grow basis-56">
        {children}
        {!offered && (
          <p className={cn("font-medium", status === "open" && sent && daysLeft <= 0 && "text-warning")}>
            {status === "kept" ? day : sent ? due : t("returns", { day })}
          </p>
        )}
        <q className="text-muted">{promise.quote}</q>
      </div>
      {mayChange && (
        <div className="flex flex-wrap items-center gap-1">
          {offered && (
            <Button size="sm" icon={CalendarClock} shortcut={shortcut} onClick={accept.run}>
              {accept.label}
            </Button>
          )}
          {status === "open" && sent && (
            <Button size="sm" icon={Check} onClick={() => change("kept")}>
              {t("keep")}
            </Button>
          )}
          {status === "open" && (
            <Button {...small} onClick={() => setMoving(true)}>
              {t("move")}
            </Button>
          )}
          <Button {...small} onClick={() => change(status === "kept" ? "open" : "declined")}>
            {status === "kept" ? t("reopen") : t("decline")}
          </Button>
        </div>
      )}
      {moving && <DayDialog id={id} words={words} day={promise.day} onClose={() => setMoving(false)} />}
    </li>
  );
}

export function DayDialog({ day, onClose, ...promise }: { id: string; words: string; day?: string; onClose(): void }) {
  const t = useMessages();
  const set = useAction("setPromise", { inline: true });
  return (
    <FormDialog
      size="sm"
      title={t("which")}
      action={t("bringBack")}
      submission={set}
      onOpenChange={onClose}
      onSubmit={async (form) => (await set.run({ ...promise, day: String(form.get("day")) })) && onClose()}
    >
      <Field label={t("day")} hint={t("dayHint")}>
        <Input name="day" type="date" required defaultValue={day} />
      </Field>
    </FormDialog>
  );
}
