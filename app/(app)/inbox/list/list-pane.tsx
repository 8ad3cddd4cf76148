"use client";

import { ListChecks, MailPlus, Radio, SearchX } from "lucide-react";
import { useCallback } from "react";
import { useCommands, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, cn, EmptyState, LinkButton, Loading, ProblemNote, toast, useTitle } from "@/app/_ui/index.ts";
import { useMessages as useShellMessages } from "../../_shell/messages.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { LISTS, type ListName, useOpenInbox, useStatus, VIEW_ICONS } from "../../_shell/views.ts";
import { ImportOffer, useNotImported } from "../../history/offers.tsx";
import { TrySampleButton } from "../../settings/mailboxes/sample-button.tsx";
import { type Address, FILTERS, type Go } from "../address.ts";
import { NewMailButton } from "../compose/new-mail.tsx";
import type { Decide } from "../decisions.tsx";
import { usePeople } from "../people.ts";
import { useMessages as useTriageMessages } from "../triage/messages.ts";
import { ListMenu } from "./list-menu.tsx";
import { ListRow } from "./list-row.tsx";
import { useMessages } from "./messages.ts";
import { Offers } from "./offers.tsx";
import { useSavedViews } from "./saved-views.ts";
import { Search } from "./search.tsx";
import { SelectionBar } from "./selection-bar.tsx";
import type { List } from "./use-list.ts";
import type { Selection } from "./use-selection.ts";

const WORK = ["approval", "person", "problem"] as const;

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

/** Where the sidebar is hidden, the places are one tap away here. */
function PlaceChips({ shown }: { shown: Address }) {
  const views = useSavedViews(shown);
  const current = views.some((view) => view.current) ? undefined : shown.place;
  const t = useMessages();
  const names = useShellMessages();
  const format = useFormat();
  const openInbox = useOpenInbox();
  const { counts } = useStatus();
  return (
    <nav aria-label={t("places")} className="flex shrink-0 gap-1 overflow-x-auto p-2 [scrollbar-width:none] lg:hidden">
      {LISTS.map((place) => (
        <Button
          key={place}
          variant="ghost"
          aria-current={place === current ? "page" : undefined}
          onClick={() => openInbox({ place })}
          className="aria-[current]:bg-ink/7 aria-[current]:text-ink"
        >
          {names(`view.${place}`)}
          {Boolean(counts[place]) && (
            <span className={cn("font-normal tabular-nums", place === "problem" && "text-danger")}>
              {format.number(counts[place] ?? 0)}
            </span>
          )}
        </Button>
      ))}
      {views.map(({ id, name, address, current }) => (
        <Button
          key={id}
          variant="ghost"
          aria-current={current ? "page" : undefined}
          onClick={() => openInbox(address)}
          className="aria-[current]:bg-ink/7 aria-[current]:text-ink"
        >
          {name}
        </Button>
      ))}
    </nav>
  );
}

function Empty({ name, narrowed, mailboxId }: { name: ListName; narrowed: boolean; mailboxId: string | undefined }) {
  const t = useMessages();
  const names = useShellMessages();
  const openInbox = useOpenInbox();
  const admin = useViewer().can("admin");
  const { counts, mailboxes } = useStatus();
  const anyMail = useOperation("listConversations", { limit: 1, countUpTo: 1 }, { live: ["inbox"] });
  const notImported = useNotImported(mailboxId);
  if (mailboxes?.length === 0) {
    return (
      <EmptyState
        icon={MailPlus}
        help="guide/1-start"
        title={t("noMailboxYet")}
        description={admin ? t("noMailboxHint") : t("noMailboxAsk")}
      >
        {admin && (
          <LinkButton variant="primary" href="/setup">
            {t("setUp")}
          </LinkButton>
        )}
        {admin && <TrySampleButton />}
      </EmptyState>
    );
  }
  const offer = notImported && <ImportOffer mailboxId={notImported} primary={!narrowed} />;
  if (narrowed) {
    const hint = offer ? t("nothingFoundYet") : t("nothingFoundHint");
    return (
      <EmptyState icon={SearchX} title={t("nothingFound")} description={hint}>
        {offer}
      </EmptyState>
    );
  }
  if (name === "history" && offer) {
    return (
      <EmptyState
        icon={VIEW_ICONS.history}
        help="guide/2-history"
        title={t("notImported")}
        description={t("about.history")}
      >
        {offer}
      </EmptyState>
    );
  }
  if (anyMail.loading) return null;
  const address = mailboxes?.[0]?.address;
  if (address && anyMail.data?.total === 0) {
    return (
      <EmptyState
        icon={Radio}
        help="guide/3-inbox"
        title={t("noMailYet")}
        description={t("noMailYetHint", { address })}
      >
        {offer}
      </EmptyState>
    );
  }
  const elsewhere = WORK.filter((place) => place !== name && counts[place]);
  const clear = elsewhere.length === 0 && WORK.some((place) => place === name);
  return (
    <EmptyState
      icon={VIEW_ICONS[name]}
      help="guide/3-inbox"
      title={clear ? t("allClear") : t("nothingHere")}
      description={t(`about.${name}`)}
    >
      {elsewhere.map((place) => (
        <Button key={place} icon={VIEW_ICONS[place]} onClick={() => openInbox({ place })}>
          {names(`view.${place}`)} <span className="text-muted">{counts[place]}</span>
        </Button>
      ))}
    </EmptyState>
  );
}
