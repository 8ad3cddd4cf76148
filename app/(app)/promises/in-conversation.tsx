"use client";

import { CalendarClock } from "lucide-react";
import { useState } from "react";
import { useCommands, useOperation, useViewer } from "@/app/_client/index.ts";
import { KEYS } from "../_shell/shortcuts.tsx";
import type { Conversation } from "../inbox/conversation.ts";
import { useMessages } from "./messages.ts";
import { DayDialog, PromiseRow } from "./row.tsx";

/** It loads by itself and stands under the draft, so that it neither delays nor moves what is being approved. */
export function Promises({ conversation: { id, drafts } }: { conversation: Conversation }) {
  const t = useMessages();
  const [adding, setAdding] = useState(false);
  const reply = drafts.findLast(({ kind, status }) => kind === "reply" && status !== "stale" && status !== "rejected");
  const { data } = useOperation("listConversationPromises", { id }, { live: ["inbox"], enabled: reply !== undefined });
  const mayAdd = useViewer().can("approve") && reply;
  useCommands(mayAdd ? [{ label: t("add"), icon: CalendarClock, run: () => setAdding(true) }] : []);
  const items = (reply && data?.items) ?? [];
  // While a reply is being written, letters go into it.
  const key = reply?.unfinished ? KEYS.promiseTyping : KEYS.promise;
  const firstOffer = items.find(({ status }) => status === "offered");
  return (
    <>
      {items.length > 0 && (
        <ul aria-label={t("title")} className="divide-y rounded-lg border">
          {items.map((promise) => (
            <PromiseRow
              key={`${promise.draftId} ${promise.words}`}
              promise={promise}
              shortcut={promise === firstOffer ? key : undefined}
              className="py-2 pr-2 pl-3"
            />
          ))}
        </ul>
      )}
      {adding && reply && <DayDialog id={reply.id} words="" onClose={() => setAdding(false)} />}
    </>
  );
}
