"use client";

import { ListChecks } from "lucide-react";
import { useCallback } from "react";
import { useCommands, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, cn, Loading, ProblemNote, toast, useTitle } from "@/app/_ui/index.ts";
import { useMessages as useShellMessages } from "../../_shell/messages.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { useStatus } from "../../_shell/views.ts";
import type { Decide } from "../actions/use-decisions.tsx";
import { type Address, FILTERS, type Go } from "../address.ts";
import { NewMailButton } from "../compose/new-mail.tsx";
import { usePeople } from "../people.ts";
import { useMessages as useTriageMessages } from "../triage/messages.ts";
import { Empty } from "./empty.tsx";
import { WORK } from "./list-input.ts";
import { ListMenu } from "./list-menu.tsx";
import { ListRow } from "./list-row.tsx";
import { useMessages } from "./messages.ts";
import { Offers } from "./offers.tsx";
import { PlaceChips } from "./place-chips.tsx";
import { useSavedViews } from "./saved-views.ts";
import { Search } from "./search.tsx";
import { SelectionBar } from "./selection-bar.tsx";
import type { List } from "./use-list.ts";
import type { Selection } from "./use-selection.ts";

interface ListPaneProps {
  list: List;
  address: Address;
  go: Go;
  selection: Selection;
  decide: Decide;
  onOpen(id: string): void;
  className?: string;
}

export function ListPane({ list, address, go, selection, decide, onOpen, className }: ListPaneProps) {
  const t = useMessages();
  const triage = useTriageMessages();
  const names = useShellMessages();
  const shown = { ...address, place: list.name };
  const title = useSavedViews(shown).find(({ current }) => current)?.name ?? names(`view.${list.name}`);
  const format = useFormat();
  const people = usePeople();
  const { mailboxes } = useStatus();
  const narrowed = Boolean(address.q) || FILTERS.some((name) => address[name]);
  useTitle(list.total && WORK.some((place) => place === list.name) ? `${title} (${list.total})` : title);

  const decides = useViewer().can("approve");
  const atCursor = list.rows.find(({ id }) => id === address.conversation);
  const selecting = { label: triage("many.select"), icon: ListChecks, shortcut: KEYS.select };
  const selectAll = async () => (await selection.all()) && toast(triage("many.first"));
  useCommands(
    decides && list.current
      ? [
          { ...selecting, run: () => (atCursor ? selection.toggle(atCursor) : selection.seen || selection.none()) },
          { ...selecting, label: triage("many.selectAll"), shortcut: KEYS.selectAll, run: selectAll },
        ]
      : [],
  );

  const { more } = list;
  const moreOnSight = useCallback(
    (end: HTMLElement | null) => {
      if (!end || !more) return;
      const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && more());
      observer.observe(end);
      return () => observer.disconnect();
    },
    [more],
  );

  return (
    <section aria-labelledby="list-title" className={cn("flex min-w-0 flex-col", className)}>
      <div className="flex h-12 shrink-0 items-center gap-2 px-4 max-lg:sr-only">
        <h1 id="list-title" className="truncate font-semibold">
          {title}
        </h1>
        {Boolean(list.total) && (
          <span className="text-muted text-sm tabular-nums">
            {format.number(list.total ?? 0)}
            {list.orMore && "+"}
          </span>
        )}
      </div>
      <PlaceChips shown={shown} />
      <Search address={address} go={go}>
        <ListMenu
          list={list}
          address={shown}
          go={go}
          select={decides && !selection.seen ? { ...selecting, run: selection.none } : undefined}
        />
        <NewMailButton go={go} mailboxId={address.mailboxId} />
      </Search>
      {selection.seen ? (
        <SelectionBar
          list={list}
          selection={selection}
          decide={decide}
          onSelectAll={selectAll}
          onDone={() => {
            selection.end();
            go({ conversation: undefined });
          }}
        />
      ) : (
        <Offers name={list.name} mailboxId={address.mailboxId} />
      )}
      <div className="relative min-h-0 grow overflow-y-auto border-t">
        <ProblemNote problem={list.problem} className="m-3" />
        {list.total === undefined && !list.problem && <Loading />}
        {list.current && list.rows.length === 0 && (
          <Empty name={list.name} narrowed={narrowed} mailboxId={address.mailboxId} />
        )}
        <ul>
          {list.rows.map((row) => (
            <ListRow
              key={row.id}
              row={row}
              selected={row.id === address.conversation}
              showView={list.name === "all" || list.name === "mine"}
              sample={mailboxes?.some(({ id, sample }) => sample && id === row.mailboxId)}
              assignee={people?.find(({ id }) => id === row.assigneeId)?.name}
              ticked={selection.seen?.has(row.id)}
              onOpen={onOpen}
              onTick={decides ? selection.toggle : undefined}
            />
          ))}
        </ul>
        {more && (
          <Button ref={moreOnSight} variant="ghost" onClick={more} className="w-full rounded-none">
            {t("more")}
          </Button>
        )}
        {list.cut && <p className="p-4 text-center text-muted text-sm">{t("cut")}</p>}
      </div>
    </section>
  );
}
