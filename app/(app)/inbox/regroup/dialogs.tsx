"use client";

import { Link2, Merge as MergeIcon } from "lucide-react";
import { useState } from "react";
import { mayMerge } from "#features/inbox/regroup/may-merge.ts";
import { useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Checkbox, FormDialog, Picker, toggled } from "@/app/_ui/index.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";
import type { useRegrouping } from "./use-regrouping.ts";

const OFFERED = 20;

interface DialogProps {
  view: SteadyView;
  regrouping: ReturnType<typeof useRegrouping>;
  onClose(): void;
}

export function Merge({ view: { conversation }, regrouping, onClose }: DialogProps) {
  const t = useMessages();
  const format = useFormat();
  const [q, setQ] = useState("");
  const { data } = useOperation("listConversations", {
    limit: OFFERED,
    ...(q ? { q } : { address: conversation.address }),
  });
  const choices = data?.items
    .filter(({ id }) => id !== conversation.id)
    .map((other) => ({
      label: other.subject || t("noSubject"),
      ...(mayMerge(conversation, other)
        ? {
            icon: MergeIcon,
            hint: t("merge", { when: format.when(other.lastMessageAt) }),
            run: () => regrouping.merge(other),
          }
        : { icon: Link2, hint: t("link", { address: other.address }), run: () => regrouping.link(other) }),
    }));
  return (
    <Picker title={t("find")} choices={choices} onSearch={setQ} onClose={onClose}>
      {t("mergeHint")}
    </Picker>
  );
}

export function Split({ view: { conversation }, regrouping, onClose }: DialogProps) {
  const t = useMessages();
  const format = useFormat();
  const received = conversation.messages.filter(({ direction }) => direction === "in");
  const [ticked, setTicked] = useState(() => received.slice(-1).map(({ id }) => id));
  const leavesNone = ticked.length === received.length && conversation.earlierMessages === 0;
  return (
    <FormDialog
      onOpenChange={onClose}
      title={t("splitTitle")}
      description={t("splitHint")}
      onSubmit={() => {
        onClose();
        void regrouping.split(ticked);
      }}
      action={t("split", { count: ticked.length })}
      shortcut="mod+enter"
      disabled={ticked.length === 0 || leavesNone}
      cancel
    >
      <div className="wrap-anywhere flex flex-col gap-3">
        {received.map(({ id, subject, newText, receivedAt }) => (
          <Checkbox
            key={id}
            label={newText.trim().slice(0, 140) || subject}
            hint={`${format.dateTime(receivedAt)} · ${subject}`}
            checked={ticked.includes(id)}
            onChange={() => setTicked(toggled(ticked, id))}
          />
        ))}
      </div>
    </FormDialog>
  );
}
