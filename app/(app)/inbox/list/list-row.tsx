"use client";

import { CircleDashed } from "lucide-react";
import { memo } from "react";
import { useFormat, useProblem } from "@/app/_i18n/index.ts";
import { Avatar, Badge, cn, RungBadge } from "@/app/_ui/index.ts";
import { useMessages as useShellMessages } from "../../_shell/messages.ts";
import { inboxUrl } from "../../_shell/views.ts";
import type { Row } from "../conversation.ts";
import { useMessages as useInboxMessages } from "../messages.ts";
import { useMessages } from "./messages.ts";

interface ListRowProps {
  row: Row;
  selected: boolean;
  showView: boolean;
  sample: boolean | undefined;
  assignee: string | undefined;
  onOpen(id: string): void;
}

export const ListRow = memo(function ListRow({ row, selected, showView, sample, assignee, onOpen }: ListRowProps) {
  const t = useMessages();
  const common = useInboxMessages();
  const names = useShellMessages();
  const format = useFormat();
  const say = useProblem();
  return (
    <li
      ref={selected ? keepInView : undefined}
      className="border-b [contain-intrinsic-size:auto_6rem] [content-visibility:auto]"
    >
      <a
        href={inboxUrl({ conversation: row.id })}
        aria-current={selected || undefined}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          onOpen(row.id);
        }}
        className={cn(
          "block px-4 py-2.5 text-sm -outline-offset-2",
          selected ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]" : "hover:bg-canvas",
        )}
      >
        <span className="flex items-baseline gap-3">
          <span className="grow truncate font-semibold">
            {row.unseen && row.view === "automated" && (
              <span
                role="img"
                aria-label={t("unseen")}
                className="mr-1.5 mb-px inline-block size-2 rounded-full bg-accent"
              />
            )}
            {row.name || row.address || common("noSender")}
          </span>
          <span className="shrink-0 text-muted text-xs tabular-nums">{format.when(row.lastMessageAt)}</span>
        </span>
        <span className="block truncate">
          {row.subject || common("noSubject")}
          {row.snippet && <span className="text-muted"> · {row.snippet}</span>}
        </span>
        <span className="mt-1.5 flex items-center gap-1.5 text-muted text-xs empty:hidden">
          {row.problem ? (
            <span className="grow truncate py-0.5 font-medium text-danger">{say(row.problem).message}</span>
          ) : (
            <>
              {row.rung && <RungBadge rung={row.rung} />}
              {row.category && <span className="truncate">{row.category}</span>}
              {row.rung && <span className="grow" />}
            </>
          )}
          {row.view === "snoozed" && <span className="shrink-0">{format.dateTime(row.snoozedUntil ?? 0)}</span>}
          {row.leavesOpen && (
            <Badge tone="warning">
              <CircleDashed aria-hidden className="size-3" />
              {t("leavesOpen")}
            </Badge>
          )}
          {row.writer && <Badge title={row.writer}>{common("unfinished")}</Badge>}
          {showView && <Badge tone={row.view === "problem" ? "danger" : "neutral"}>{names(`view.${row.view}`)}</Badge>}
          {sample && (
            <Badge className="border border-line-strong border-dashed bg-transparent">{common("sample")}</Badge>
          )}
          {assignee && (
            <span title={t("assigned", { name: assignee })} className="flex">
              <Avatar name={assignee} className="size-5 text-[9px]" />
              <span className="sr-only">{t("assigned", { name: assignee })}</span>
            </span>
          )}
        </span>
      </a>
    </li>
  );
});

function keepInView(row: HTMLElement | null) {
  row?.scrollIntoView({ block: "nearest" });
}
