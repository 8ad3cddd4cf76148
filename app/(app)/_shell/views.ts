import {
  AlarmClock,
  Archive,
  AtSign,
  Bot,
  CircleAlert,
  CircleCheck,
  Hourglass,
  Inbox,
  type LucideIcon,
  Mails,
  UserRound,
} from "lucide-react";
import { useRouter } from "next/navigation";
import type { View } from "#features/inbox/operations/views.ts";
import { MINUTE } from "#platform/base/time.ts";
import { inboxUrl, useOperation } from "@/app/_client/index.ts";
import { KEYS } from "./shortcuts.tsx";

export type ListName = View | "mine" | "all";

export const VIEW_ICONS: Record<ListName, LucideIcon> = {
  mine: AtSign,
  approval: Inbox,
  person: UserRound,
  problem: CircleAlert,
  waiting: Hourglass,
  snoozed: AlarmClock,
  automated: Bot,
  done: CircleCheck,
  history: Archive,
  all: Mails,
};

export const LISTS = Object.keys(VIEW_ICONS) as ListName[];

/** Mine has a letter, and the places their numbers. */
export const keyOfList = (name: ListName) => (name === "mine" ? KEYS.mine : String(LISTS.indexOf(name)));

/** It is also asked for every minute, since no event says that a snooze has ended or a sync is overdue. */
export function useStatus() {
  const { data, problem } = useOperation(
    "getStatus",
    {},
    { live: ["inbox", "mailboxes", "settings"], refetchInterval: MINUTE, staleTime: MINUTE },
  );
  const counts: Partial<Record<ListName, number>> = data?.counts ?? {};
  return {
    mailboxes: data?.mailboxes,
    sendingPaused: data?.sendingPaused ?? false,
    counts,
    problem: problem ?? data?.databaseProblem,
  };
}

/** Inside the inbox only the address changes, which spares a trip to the server. */
export function useOpenInbox(): (query: Record<string, string>) => void {
  const router = useRouter();
  return (query) =>
    location.pathname === "/inbox" ? history.pushState(null, "", inboxUrl(query)) : router.push(inboxUrl(query));
}
