"use client";

import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, ChevronDown, ChevronUp, FlaskConical } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { call, problemOf, useHydrated, useViewer } from "@/app/_client/index.ts";
import { cn, IconButton, Loading, Note, ProblemNote } from "@/app/_ui/index.ts";
import { RemoveSampleButton } from "../settings/mailboxes/sample-button.tsx";
import { ActionBar } from "./actions/action-bar.tsx";
import { ActionDialogs } from "./actions/dialogs.tsx";
import { useActions } from "./actions/use-actions.ts";
import type { Decide } from "./actions/use-decisions.tsx";
import type { Go } from "./address.ts";
import { useShownToTools } from "./assistant.ts";
import { Correspondent } from "./context/correspondent.tsx";
import { Notes } from "./context/notes.tsx";
import { Presence } from "./context/presence.tsx";
import { Why } from "./context/why.tsx";
import { type Conversation, conversationQuery } from "./conversation.ts";
import { useCustomerActions } from "./customer/use-customer-actions.tsx";
import { Standing } from "./draft/standing.tsx";
import { useMessages } from "./messages.ts";
import { useSteadyView } from "./steady-view.ts";
import { Thread } from "./thread/thread.tsx";
import { Triage } from "./triage/triage.tsx";

const EARLIER_MAILS = 100;

interface PaneProps {
  id: string;
  /** False when it is open only as the first of the list, which a phone has no room for. */
  named: boolean;
  go: Go;
  decide: Decide;
  next?(): void;
  previous?(): void;
}

export function ConversationPane({ id, named, go, decide, next, previous }: PaneProps) {
  const t = useMessages();
  const [mails, setMails] = useState<number>();
  const { data, error, refetch } = useQuery({ ...conversationQuery(id, mails), placeholderData: (before) => before });
  const erased = data && error && problemOf(error).code === "not-found";
  useEffect(() => {
    if (erased) go({ conversation: undefined });
  }, [erased, go]);

  return (
    <section
      data-whole-screen={named || undefined}
      aria-label={t("conversation")}
      className={cn("@container flex min-w-0 grow basis-0 flex-col", !named && "max-md:hidden")}
    >
      <div className="flex min-h-12 shrink-0 items-center gap-1 border-b px-2 md:pl-6">
        <IconButton
          icon={ArrowLeft}
          label={t("back")}
          onClick={() => go({ conversation: undefined })}
          className="md:hidden"
        />
        <h2
          title={data?.subject}
          className="wrap-anywhere max-h-28 grow overflow-y-auto py-1.5 font-semibold max-md:leading-5"
        >
          {data && (data.subject || t("noSubject"))}
        </h2>
        {data && <Presence id={id} />}
        <IconButton icon={ChevronUp} label={t("previous")} disabled={!previous} onClick={previous} />
        <IconButton icon={ChevronDown} label={t("next")} disabled={!next} onClick={next} />
      </div>
      {data ? (
        <Reading
          fresh={data}
          named={named}
          refetch={async () => (await refetch()).data}
          decide={decide}
          go={go}
          onEarlier={() => setMails(data.messages.length + EARLIER_MAILS)}
        />
      ) : error ? (
        <ProblemNote problem={problemOf(error)} className="m-6" />
      ) : (
        <Loading />
      )}
    </section>
  );
}

interface ReadingProps extends Pick<PaneProps, "named" | "decide" | "go"> {
  fresh: Conversation;
  refetch(): Promise<Conversation | undefined>;
  onEarlier(): void;
}

function Reading({ fresh, named, refetch, decide, go, onEarlier }: ReadingProps) {
  const t = useMessages();
  const { can } = useViewer();
  const view = useSteadyView(fresh, refetch);
  const { conversation } = view;
  useShownToTools(view);
  const text = useRef<HTMLTextAreaElement>(null);
  const actions = useActions(view, decide, go, text);
  const customer = useCustomerActions(view, decide);
  const { id, unseen } = conversation;
  const hydrated = useHydrated();
  const marks = hydrated && unseen && can("approve");
  useEffect(() => {
    // If it fails, the mail stays in the count.
    if (marks) call("markSeen", { id }).catch(() => {});
  }, [marks, id]);
  const column = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: A phone lays it out only once it is named.
  useLayoutEffect(() => showNewest(column.current), [named]);
  // Notes and context come after the draft or beside it, so that a colleague's note never moves it.
  return (
    <>
      <div className="relative grid min-h-0 grow basis-0 grid-cols-1 @min-[46rem]:grid-cols-[minmax(0,1fr)_clamp(15rem,30%,18rem)] grid-rows-[1fr_auto] @min-[46rem]:grid-rows-1 overflow-y-auto @min-[46rem]:overflow-y-hidden">
        <div ref={column} className="relative @min-[46rem]:overflow-y-auto">
          <div
            ref={hydrated ? takeIdleFocus : undefined}
            tabIndex={-1}
            className="mx-auto flex max-w-3xl flex-col gap-4 p-4 outline-none md:px-6 md:py-5"
          >
            {conversation.sample && (
              <Note
                icon={FlaskConical}
                title={t("sampleHint")}
                actions={can("admin") && <RemoveSampleButton id={conversation.mailboxId} />}
                className="border border-line-strong border-dashed bg-transparent py-1.5"
              />
            )}
            <Thread
              view={view}
              requests={actions.requests.all}
              go={go}
              onEarlier={onEarlier}
              unlink={customer.unlink}
            />
            <Standing view={view} actions={actions} text={text} />
            <Notes conversation={conversation} />
          </div>
        </div>
        <div className="relative divide-y @min-[46rem]:overflow-y-auto border-t @min-[46rem]:border-t-0 @min-[46rem]:border-l bg-canvas/50 text-sm *:p-4">
          {conversation.address && <Correspondent view={view} customer={customer} go={go} />}
          <Triage conversation={conversation} actions={actions} />
          <Why conversation={conversation} actions={actions} />
        </div>
      </div>
      <ActionBar view={view} actions={actions} customer={customer} />
      {customer.dialog}
      <ActionDialogs view={view} actions={actions} decide={decide} />
    </>
  );
}

/** A thread that does not fit opens at its newest mail, with the draft and the notes under it. */
function showNewest(column: HTMLElement | null) {
  const room = column?.parentElement;
  if (column && room && column.scrollHeight > room.clientHeight)
    column.querySelector("[data-newest]")?.scrollIntoView({ block: "start" });
}

/** So that the arrow keys scroll the thread, and Tab goes on from there. */
function takeIdleFocus(thread: HTMLElement | null) {
  if (document.activeElement === document.body) thread?.focus({ preventScroll: true });
}
