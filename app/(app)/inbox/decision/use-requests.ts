import { useMemo, useState } from "react";
import { call } from "@/app/_client/index.ts";
import type { Decide } from "../actions/use-decisions.tsx";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";
import { type Request, requestsIn } from "./requests.ts";

export type Requests = ReturnType<typeof useRequests>;

/** The mail's requests, and the two ways to settle one: at once, or with the reply that is about to be approved. */
export function useRequests(view: SteadyView, decide: Decide) {
  const t = useMessages();
  const { conversation, draft, writing } = view;
  const { id, run, unanswered } = conversation;
  const all = useMemo(() => requestsIn(conversation), [conversation]);
  const [ticks, setTicks] = useState<{ runId?: string; places: number[] }>({ places: [] });
  const open = all.filter(({ standing }) => standing === "open").map(({ place }) => place);
  const ticked = ticks.runId === run?.id ? open.filter((place) => ticks.places.includes(place)) : [];
  const replying = draft ? draft.kind === "reply" && draft.status !== "unknown" : writing;

  function toggle({ place, standing }: Request) {
    const change = (settled: boolean) => call("settleRequest", { id: run?.id ?? "", place, settled });
    const settled = standing === "open";
    const stay = !settled || open.length > 1 || unanswered.length > 0 || draft !== undefined || writing;
    const decided = decide({
      ids: [id],
      label: t(settled ? "settled" : "reopened"),
      act: () => change(settled).then(() => () => change(!settled)),
      stay,
    });
    if (stay) void view.follow(() => decided);
  }

  return {
    all,
    open,
    /** Those that a person can settle or reopen. */
    changeable: all.filter(({ standing }) => standing === "open" || standing === "settled"),
    toggle,
    replying,
    /** The open ones that the reply is said to answer. */
    ticked: replying ? ticked : [],
    tick(place: number, on: boolean) {
      setTicks({ runId: run?.id, places: on ? [...ticked, place] : ticked.filter((other) => other !== place) });
    },
  };
}
