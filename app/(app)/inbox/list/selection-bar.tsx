"use client";

import { AlarmClock, CircleCheck, CircleX, Flag, RefreshCw, Tags, UserRoundPlus, X } from "lucide-react";
import { useState } from "react";
import { SECOND } from "#platform/base/time.ts";
import { call, type InputOf, useCommands, useHotkeys } from "@/app/_client/index.ts";
import { Button, IconButton, toast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import type { Decide } from "../actions/use-decisions.tsx";
import { useMessages } from "../triage/messages.ts";
import { AssignPicker, PriorityPicker, SnoozePicker, TagPicker } from "../triage/pickers.tsx";
import type { List } from "./use-list.ts";
import type { Selection } from "./use-selection.ts";

/** Longer than for one conversation, and under the time for which the server holds a rerun. */
const UNDO_OFFERED = 12 * SECOND;

type Action = InputOf<"decideConversations">["action"];

interface BarProps {
  list: List;
  selection: Selection;
  decide: Decide;
  onSelectAll(): void;
  onDone(): void;
}

export function SelectionBar({ list, selection, decide, onSelectAll, onDone }: BarProps) {
  const t = useMessages();
  const [picker, openPicker] = useState<"assign" | "tag" | "priority" | "snooze">();
  const [busy, setBusy] = useState(false);
  const conversations = [...(selection.seen ?? [])].map(([id, seen]) => ({ id, seen }));
  const shown = list.rows.filter(({ id }) => selection.seen?.has(id));

  async function carryOut(action: Action) {
    let [label, failed] = ["", true];
    setBusy(true);
    await decide({
      ids: [],
      stay: true,
      undoFor: UNDO_OFFERED,
      label: () => label,
      async act() {
        const { id, done, skipped } = await call("decideConversations", { conversations, action });
        [label, failed] = [t(`many.done.${action.type}`, { count: done }), false];
        const left = (["changed", "inHand", "unfit"] as const).filter((reason) => skipped[reason] > 0);
        const why = left.map((reason) => t(`many.skipped.${reason}`, { count: skipped[reason] }));
        if (why.length > 0) label = [label, ...why].join(" ");
        if (done === 0) return undefined;
        return async () => {
          const { undone } = await call("undoDecisions", { id });
          if (undone < done) toast.warning(t("many.notUndone", { count: done - undone }));
        };
      },
    });
    setBusy(false);
    if (!failed) onDone();
  }

  const commands = (
    [
      ["close", CircleCheck, KEYS.close, () => carryOut({ type: "close" })],
      ["assign", UserRoundPlus, KEYS.assign, () => openPicker("assign")],
      ["tag", Tags, KEYS.tag, () => openPicker("tag")],
      ["priority", Flag, KEYS.priority, () => openPicker("priority")],
      ["snooze", AlarmClock, KEYS.snooze, () => openPicker("snooze")],
      ["reject", CircleX, KEYS.reject, () => carryOut({ type: "reject" })],
      ["rerun", RefreshCw, KEYS.redo, () => carryOut({ type: "rerun" })],
    ] as const
  ).map(([name, icon, shortcut, run]) => ({ label: t(`many.${name}`), icon, shortcut, run }));
  const ready = conversations.length > 0 && !busy && !selection.loading;
  useCommands(ready ? commands : []);
  useHotkeys({ [KEYS.leave]: !busy && selection.end });
  const onClose = () => openPicker(undefined);
  const everything = !list.orMore && conversations.length >= (list.total ?? 0);

  return (
    <section aria-label={t("many.title")} aria-busy={busy} className="shrink-0 border-t bg-canvas px-2 py-1.5">
      <div className="flex items-center gap-1 pl-2">
        <p role="status" className="grow truncate font-medium text-sm tabular-nums">
          {t(busy ? "many.working" : "many.selected", { count: conversations.length })}
        </p>
        <Button
          variant="ghost"
          size="sm"
          disabled={busy}
          pending={selection.loading}
          onClick={everything ? selection.none : onSelectAll}
          className="text-accent"
        >
          {everything ? t("many.none") : t("many.all")}
        </Button>
        <IconButton size="sm" icon={X} label={t("many.end")} disabled={busy} onClick={selection.end} />
      </div>
      <div className="grid grid-cols-4">
        {commands.map(({ label, icon, shortcut, run }) => (
          <Button
            key={label}
            variant="ghost"
            icon={icon}
            title={shortcut.toUpperCase()}
            disabled={!ready}
            onClick={run}
            className="h-12 flex-col gap-0.5 px-0 font-normal text-xs pointer-coarse:h-12"
          >
            {label}
          </Button>
        ))}
      </div>
      {picker === "assign" && (
        <AssignPicker
          mailboxIds={shown.map(({ mailboxId }) => mailboxId)}
          onPick={(assigneeId) => carryOut({ type: "assign", assigneeId })}
          onClose={onClose}
        />
      )}
      {picker === "snooze" && (
        <SnoozePicker onPick={(until) => carryOut({ type: "snooze", until })} onClose={onClose} />
      )}
      {picker === "tag" && (
        <TagPicker of={shown} onPick={(change) => carryOut({ type: "tag", ...change })} onClose={onClose} />
      )}
      {picker === "priority" && (
        <PriorityPicker onPick={(priority) => carryOut({ type: "tag", priority })} onClose={onClose} />
      )}
    </section>
  );
}
