"use client";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call, operationQuery, problemOf } from "@/app/_client/index.ts";
import { CancelOr, Checkbox, cn, Dialog, EmptyState, Loading, ProblemNote, toast, toggled } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { seen } from "../conversation.ts";
import type { DialogProps } from "./dialogs.tsx";
import { useMessages } from "./messages.ts";

/** Each question beside its reply. The list is not live: only the revisions shown here get approved. */
export function Batch({ view, actions: { closeDialog }, decide }: DialogProps) {
  const t = useMessages();
  const { data, error, isLoading } = useQuery({
    ...operationQuery("listLikeDrafts", { id: view.draft?.id ?? "" }),
    staleTime: "static",
    gcTime: 0,
  });
  const drafts = data ?? [];
  const [left, setLeft] = useState<string[]>([]);
  const chosen = drafts.filter(({ id }) => !left.includes(id));

  function approve() {
    closeDialog();
    void decide({
      ids: chosen.map(({ conversationId }) => conversationId),
      label: t("done.batch", { count: chosen.length }),
      async act() {
        const { approved, refused } = await call("approveDrafts", { drafts: chosen.map(seen) });
        if (refused.length > 0) toast.warning(t("done.refused", { count: refused.length }));
        return () => Promise.all(approved.map((draft) => call("undoApproval", draft)));
      },
    });
  }

  return (
    <Dialog
      size="xl"
      onOpenChange={closeDialog}
      title={t("batchDialog.title")}
      description={t("batchDialog.hint")}
      onSubmit={approve}
      footer={
        <CancelOr
          action={t("batchDialog.approve", { count: chosen.length })}
          disabled={chosen.length === 0}
          shortcut={KEYS.approveTyping}
        />
      }
    >
      <ProblemNote problem={error && problemOf(error)} />
      {isLoading && <Loading />}
      {data && drafts.length === 0 && (
        <EmptyState title={t("batchDialog.none")} description={t("batchDialog.noneHint")} />
      )}
      {/* Enter on a tick box would submit the form, and so approve them all. */}
      <ul className="divide-y text-sm" onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}>
        {drafts.map(({ id, to, name, subject, question, text }) => (
          <li
            key={id}
            className="wrap-anywhere grid grid-cols-[auto_1fr] items-start gap-x-3 gap-y-2 py-3 sm:grid-cols-[auto_1fr_1fr]"
          >
            <Checkbox
              aria-label={t("batchDialog.include", { to })}
              checked={!left.includes(id)}
              onChange={() => setLeft(toggled(left, id))}
            />
            <div>
              <p>
                <bdi className="font-semibold">{name}</bdi> <span className="text-muted">{to}</span>
              </p>
              <p className="font-medium">{subject}</p>
              <p className="text-muted">{question}</p>
            </div>
            <p
              className={cn(
                "whitespace-pre-wrap rounded-lg border px-3 py-2 max-sm:col-start-2",
                left.includes(id) && "border-dashed text-muted line-through",
              )}
            >
              {text}
            </p>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
