"use client";

import { AtSign, CircleDashed } from "lucide-react";
import { memo } from "react";
import { inboxUrl } from "@/app/_client/index.ts";
import { useFormat, useProblem } from "@/app/_i18n/index.ts";
import { Avatar, Badge, cn, useRungName } from "@/app/_ui/index.ts";
import { useMessages as useShellMessages } from "../../_shell/messages.ts";
import type { Row } from "../conversation.ts";
import { useMessages as useInboxMessages } from "../messages.ts";
import { PriorityBadge, Tag, TimeLeft } from "../triage/marks.tsx";
import { useMessages as useTriageMessages } from "../triage/messages.ts";
import { useMessages } from "./messages.ts";

const MOST_TAGS = 2;

interface ListRowProps {
  row: Row;
  selected: boolean;
  showView: boolean;
  sample: boolean | undefined;
  assignee: string | undefined;
  /** Undefined unless the person is selecting. */
  ticked: boolean | undefined;
  onOpen(id: string): void;
  onTick?(row: Row, range: boolean): void;
}

export const ListRow = memo(function ListRow({
  row,
  selected,
  showView,
  sample,
  assignee,
  ticked,
  onOpen,
  onTick,
}: ListRowProps) {
  const t = useMessages();
  const common = useInboxMessages();
  const names = useShellMessages();
  const format = useFormat();
  const say = useProblem();
  const triage = useTriageMessages();
  const rungName = useRungName();
  const who = row.name || row.address || common("noSender");
  const owed = row.view === "automated" ? null : row.owedSince;
  // Neither repeats what a tag or the place already says.
  const category = row.tags.some((tag) => tag.toLowerCase() === row.category?.toLowerCase()) ? null : row.category;
  const rung = row.rung && !(row.rung === "person" && row.view === "person") && rungName(row.rung);
  const detail = row.rung && !row.problem && [category, rung].filter(Boolean).join(" · ");
  return (
    <li
      ref={selected ? keepInView : undefined}
      className="relative border-b [contain-intrinsic-size:auto_6rem] [content-visibility:auto]"
    >
      {ticked !== undefined && (
        <input
          type="checkbox"
          aria-label={triage("many.tick", { name: who })}
          checked={ticked}
          readOnly
          onClick={({ shiftKey }) => onTick?.(row, shiftKey)}
          className="absolute top-3 left-4 size-4"
        />
      )}
      <a
        href={inboxUrl({ conversation: row.id })}
        aria-current={selected || undefined}
        tabIndex={ticked === undefined ? undefined : -1}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          if (onTick && (ticked !== undefined || event.shiftKey)) onTick(row, event.shiftKey);
          else onOpen(row.id);
        }}
        className={cn(
          "block px-4 py-2.5 text-sm -outline-offset-2",
          (ticked ?? selected) ? "bg-accent-soft" : "hover:bg-canvas",
          selected && "shadow-[inset_2px_0_var(--color-accent)]",
          ticked !== undefined && "select-none pl-11",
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
            {who}
          </span>
          <span className="shrink-0 text-muted text-xs tabular-nums">
            {owed && row.dueAt ? (
              <TimeLeft dueAt={row.dueAt} warnAt={row.warnAt} />
            ) : (
              format.when(owed ?? row.lastMessageAt)
            )}
          </span>
        </span>
        <span className="block truncate">
          {row.subject || t("noSubject")}
          {row.snippet && <span className="text-muted"> · {row.snippet}</span>}
        </span>
        {row.problem && (
          <span className="mt-1 block truncate font-medium text-danger text-xs">{say(row.problem).message}</span>
        )}
        <span className="mt-1.5 flex min-h-5 flex-wrap items-center gap-x-1.5 gap-y-1 text-muted text-xs empty:hidden">
          <PriorityBadge priority={row.priority} />
          {row.mentionsYou && (
            <Badge tone="accent">
              <AtSign aria-hidden className="size-3" />
              {t("mentionsYou")}
            </Badge>
          )}
          {row.tags.slice(0, MOST_TAGS).map((tag) => (
            <Tag key={tag} name={tag} />
          ))}
          {row.tags.length > MOST_TAGS && <Badge title={row.tags.join(", ")}>+{row.tags.length - MOST_TAGS}</Badge>}
          {detail && <span className="min-w-8 grow basis-0 truncate">{detail}</span>}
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
            <span title={t("assigned", { name: assignee })} className="ml-auto flex">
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
