import { useEffect, useRef } from "react";
import { call } from "@/app/_client/index.ts";
import type { Decide, Decision } from "../actions/use-decisions.tsx";
import type { Row } from "../conversation.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";

/** Merging, linking and splitting, each with its undo. The thread follows both, since neither is news to the person. */
export function useRegrouping(view: SteadyView, decide: Decide) {
  const t = useMessages();
  const { id } = view.conversation;
  const shown = useRef<SteadyView>(undefined);
  useEffect(() => {
    shown.current = view;
    return () => {
      shown.current = undefined;
    };
  });

  async function followed(work: () => Promise<unknown>) {
    const working = Promise.withResolvers();
    const start = () => work().then(working.resolve, working.reject);
    await Promise.all([working.promise, shown.current ? shown.current.follow(start) : start()]);
  }
  const undoably = (
    label: string,
    act: () => Promise<unknown>,
    undo = () => call("undoDecision", { id }) as Promise<unknown>,
  ) => {
    const decision: Decision = {
      ids: [id],
      label,
      stay: true,
      act: () => followed(act).then(() => () => followed(undo)),
    };
    return decide(decision);
  };
  const setLink = (otherId: string, linked: boolean) => () => call("linkConversations", { id, otherId, linked });

  return {
    merge: (other: Row) => undoably(t("done.merged"), () => call("mergeConversations", { id, otherId: other.id })),
    link: ({ id: otherId, address }: Row) =>
      undoably(t("done.linked", { address }), setLink(otherId, true), setLink(otherId, false)),
    unlink: (otherId: string) => undoably(t("done.unlinked"), setLink(otherId, false), setLink(otherId, true)),
    split: (messageIds: string[]) => undoably(t("done.split"), () => call("splitConversation", { id, messageIds })),
  };
}
