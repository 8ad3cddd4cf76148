"use client";

import { useQuery } from "@tanstack/react-query";
import { ListChecks, MailOpen } from "lucide-react";
import { useCallback, useEffect, useRef } from "react";
import { useHotkeys, useHydrated } from "@/app/_client/index.ts";
import { cn, EmptyState } from "@/app/_ui/index.ts";
import { KEYS } from "../_shell/shortcuts.tsx";
import { useDecisions } from "./actions/use-decisions.tsx";
import { useAddress } from "./address.ts";
import { useInboxTools } from "./assistant.ts";
import { takeWayBack } from "./compose/begun-from.ts";
import { conversationQuery } from "./conversation.ts";
import { ConversationPane } from "./conversation-pane.tsx";
import { ListPane } from "./list/list-pane.tsx";
import { useList } from "./list/use-list.ts";
import { useSelection } from "./list/use-selection.ts";
import { useMessages } from "./messages.ts";
import { Prefetch } from "./prefetch.tsx";
import { useMessages as useTriageMessages } from "./triage/messages.ts";

/** Below this the list and the conversation take turns. */
const sideBySide = () => matchMedia("(min-width: 48rem)").matches;

export function InboxScreen() {
  const t = useMessages();
  const triage = useTriageMessages();
  const [address, go] = useAddress();
  // A link may name the conversation alone. The list then follows it.
  const alone = address.place ? undefined : address.conversation;
  const linked = useQuery({ ...conversationQuery(alone ?? ""), enabled: Boolean(alone) }).data?.view;
  // Until the page is hydrated the router does not hear of a new address, and the navigation would mark another place.
  const hydrated = useHydrated();
  useEffect(() => {
    if (linked && hydrated) go({ place: linked });
  }, [linked, hydrated, go]);
  const list = useList({ ...address, place: address.place ?? linked });
  const { decide, leaving } = useDecisions({ moveOn, open: (conversation) => go({ conversation }) });
  const rows = list.name === "all" ? list.rows : list.rows.filter(({ id }) => !leaving.includes(id));
  const selection = useSelection(list);

  // The server cannot know the screen's width, so it renders the first conversation and CSS hides it on a phone.
  const first = list.current && !address.conversation && (!hydrated || sideBySide()) ? rows[0]?.id : undefined;
  const selected = address.conversation ?? first;
  useInboxTools(selected);
  useEffect(() => {
    if (first && hydrated) go({ place: list.name, conversation: first });
  }, [first, hydrated, go, list.name]);

  // The open conversation can leave the list, as when a colleague decides it. Its neighbours stay the same.
  const position = useRef(0);
  const at = rows.findIndex(({ id }) => id === selected);
  useEffect(() => {
    if (at >= 0) position.current = at;
  }, [at]);
  const above = rows.slice(0, at >= 0 ? at : position.current).reverse();
  const below = rows.slice(at >= 0 ? at + 1 : position.current);

  function moveOn(from: string[]) {
    if (!selected || !from.includes(selected)) return;
    go(takeWayBack(selected) ?? { conversation: [...below, ...above].find(({ id }) => !from.includes(id))?.id });
  }
  const stepTo = (id: string | undefined) => (id ? () => go({ conversation: id }) : undefined);
  const [next, previous] = [stepTo(selected ? below[0]?.id : rows[0]?.id), stepTo(above[0]?.id)];
  useHotkeys({ [KEYS.next]: next, [KEYS.previous]: previous }, { repeat: [KEYS.next, KEYS.previous] });

  const nearEnd = at >= 0 && below.length < 10;
  useEffect(() => {
    if (nearEnd) list.more?.();
  }, [nearEnd, list.more]);

  const open = useCallback(
    (conversation: string) => go({ place: list.name, conversation }, sideBySide() ? "replace" : "push"),
    [go, list.name],
  );

  return (
    <div className="flex h-full">
      <ListPane
        list={{ ...list, rows }}
        address={{ ...address, conversation: selected }}
        go={go}
        selection={selection}
        decide={decide}
        onOpen={open}
        className={cn(
          "md:w-72 md:shrink-0 md:border-r min-[87.5rem]:w-80 max-md:grow",
          address.conversation && !selection.seen && "max-md:hidden",
        )}
      />
      {selection.seen ? (
        // No conversation is open meanwhile, so a key can only mean the selection.
        <EmptyState
          icon={ListChecks}
          title={triage("many.selected", { count: selection.seen.size })}
          description={triage("many.hint")}
          className="grow max-md:hidden"
        />
      ) : selected ? (
        <ConversationPane
          key={selected}
          id={selected}
          decide={decide}
          go={go}
          named={!first}
          next={next}
          previous={previous}
        />
      ) : (
        list.current &&
        rows.length === 0 && (
          <EmptyState
            icon={MailOpen}
            title={t("nothingOpen")}
            description={t("keysHint")}
            className="grow max-md:hidden"
          />
        )
      )}
      {[...below.slice(0, 2), ...above.slice(0, 1)].map(({ id }) => (
        <Prefetch key={id} id={id} />
      ))}
    </div>
  );
}
