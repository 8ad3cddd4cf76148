"use client";

import { Check, ChevronRight, Hourglass } from "lucide-react";
import { isForwardByHand, recipientsOf } from "#core/outbox/envelope.ts";
import { useAction, useViewer } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { Button } from "@/app/_ui/index.ts";
import { useMessages as useComposeMessages } from "../compose/messages.ts";
import { type Draft, seen } from "../conversation.ts";
import { mayWrite } from "../draft/editable.ts";
import type { SteadyView } from "../steady-view.ts";
import { Exchange } from "../webhook/exchange.tsx";
import { useMessages } from "./messages.ts";

/** A draft that is not the one to decide now: sent, on its way, withdrawn or rejected. */
export function PastDraft({ draft, view }: { draft: Draft; view: SteadyView }) {
  const t = useMessages();
  const newMail = useComposeMessages()("newMail");
  const say = useProblem();
  const { can } = useViewer();
  const undo = useAction("undoApproval");
  const { kind, status, problem, decidedBy, text, formatted, attachments } = draft;
  const leaving = status === "approved" || status === "sending";
  const dropped = status === "stale" || status === "rejected";
  const who = draft.automatic ? t("automatic") : status !== "stale" && decidedBy?.name;
  const Icon = status === "sent" ? Check : leaving && draft.sendAt ? Hourglass : ChevronRight;
  const line = (
    <>
      <span className="flex w-7 shrink-0 justify-center">
        <Icon aria-hidden className="mt-0.5 size-3.5 group-open:[&.lucide-chevron-right]:rotate-90" />
      </span>
      <span className="wrap-anywhere">
        {[
          `${draft.answers ? t(`kind.${kind}`) : newMail}: ${t(`status.${status}`)}`,
          (kind !== "reply" || !dropped) && recipientsOf(draft).join(", "),
          who,
        ]
          .filter(Boolean)
          .join(" · ")}
        {problem && <span className={dropped ? "" : "text-warning"}> · {say(problem).message}</span>}
      </span>
    </>
  );
  // The mail itself follows in the thread.
  if (status === "sent" && (kind === "reply" || isForwardByHand(draft)))
    return <p className="flex gap-2.5 text-muted text-xs">{line}</p>;
  return (
    <details open={leaving} className="group">
      <summary className="flex list-none gap-2.5 rounded py-1 text-muted text-xs hover:text-ink">{line}</summary>
      <div className="mt-1 flex flex-col items-start gap-3 rounded-lg border border-dashed p-3 md:ml-[2.375rem]">
        {kind === "webhook" ? (
          <Exchange draft={draft} files={view.conversation.files} />
        ) : (
          <p className="wrap-anywhere whitespace-pre-wrap empty:hidden">{text}</p>
        )}
        {status === "approved" && draft.sendAt !== null && can("approve") && (
          <Button size="sm" pending={undo.pending} onClick={() => view.follow(() => undo.run(seen(draft)))}>
            {t("takeBack")}
          </Button>
        )}
        {dropped && kind === "reply" && can("draft") && mayWrite(view) && (
          <Button size="sm" onClick={() => view.editor.change({ text, formatted, attachments })}>
            {t("reuse")}
          </Button>
        )}
      </div>
    </details>
  );
}
