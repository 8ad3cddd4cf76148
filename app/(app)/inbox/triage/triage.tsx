"use client";

import type { ReactNode } from "react";
import { type Command, call, type InputOf } from "@/app/_client/index.ts";
import { Button } from "@/app/_ui/index.ts";
import type { Decide } from "../actions/use-decisions.tsx";
import type { Conversation } from "../conversation.ts";
import { usePeople } from "../people.ts";
import { Tag, TimeLeft } from "./marks.tsx";
import { useMessages } from "./messages.ts";
import { PriorityPicker, TagPicker } from "./pickers.tsx";

/** The open conversation's deadline, person, priority and tags. */
export function Triage({
  conversation,
  actions,
}: {
  conversation: Conversation;
  actions: { assign?: Command; tag?: Command; priority?: Command };
}) {
  const t = useMessages();
  const { tags, priority, dueAt, warnAt, place, assigneeId } = conversation;
  const assignee = usePeople()?.find(({ id }) => id === assigneeId)?.name ?? t("nobody");
  return (
    <dl className="py-2!">
      {dueAt !== null && place !== "automated" && (
        <Line name={t("due")}>
          <TimeLeft dueAt={dueAt} warnAt={warnAt} />
        </Line>
      )}
      <Line name={t("assignee")} command={actions.assign}>
        <span className="truncate">{assignee}</span>
      </Line>
      <Line name={t("priority")} command={actions.priority}>
        {t(`priorities.${priority}`)}
      </Line>
      <Line name={t("tags")} command={actions.tag}>
        {tags.length > 0 ? tags.map((tag) => <Tag key={tag} name={tag} />) : t("noTags")}
      </Line>
    </dl>
  );
}

function Line({ name, command, children }: { name: string; command?: Command; children: ReactNode }) {
  const value = <span className="flex min-w-0 flex-wrap justify-end gap-1 py-1 text-ink">{children}</span>;
  return (
    <div className="flex items-center justify-between gap-2">
      <dt className="shrink-0 font-medium text-muted text-xs">{name}</dt>
      <dd className="flex min-w-0">
        {command ? (
          <Button
            variant="ghost"
            size="sm"
            title={command.label}
            shortcut={command.shortcut}
            onClick={command.run}
            className="-mr-2 md:-mr-1 h-auto min-w-0 shrink pointer-coarse:h-auto pointer-coarse:min-h-9"
          >
            {value}
          </Button>
        ) : (
          value
        )}
      </dd>
    </div>
  );
}

interface DialogProps {
  view: { conversation: Conversation };
  actions: { closeDialog(): void };
  decide: Decide;
}

export function TagDialog(props: DialogProps) {
  const t = useMessages();
  return (
    <TagPicker
      of={[props.view.conversation]}
      onPick={({ add, remove }) =>
        change(
          props,
          { add, remove },
          add ? t("tagged", { tag: add.join() }) : t("untagged", { tag: remove?.join() ?? "" }),
        )
      }
      onClose={props.actions.closeDialog}
    />
  );
}

export function PriorityDialog(props: DialogProps) {
  const t = useMessages();
  return (
    <PriorityPicker
      current={props.view.conversation.priority}
      onPick={(priority) => change(props, { priority }, t("prioritised", { priority: t(`priorities.${priority}`) }))}
      onClose={props.actions.closeDialog}
    />
  );
}

function change({ view, decide }: DialogProps, wanted: Omit<InputOf<"tagConversation">, "id">, label: string) {
  const { id } = view.conversation;
  const act = () => call("tagConversation", { id, ...wanted }).then(() => () => call("undoDecision", { id }));
  return decide({ ids: [id], stay: true, untilNext: true, label, act });
}
