import { useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { problemOf, useHotkeys } from "@/app/_client/index.ts";
import { useMessages, useProblem } from "@/app/_i18n/index.ts";
import { Kbd, toast, useProblemToast } from "@/app/_ui/index.ts";
import { SECOND } from "@/lib/base/time.ts";
import { KEYS } from "../_shell/shortcuts.tsx";
import { messages } from "./messages.ts";

/** A little under the time for which the outbox holds an approved draft. */
const UNDO_OFFERED = 4.7 * SECOND;

/** On a phone a pile of these would cover the next draft. */
const ONLY_THE_LATEST = "max-sm:data-[front=false]:invisible";

type Undo = () => Promise<unknown>;

export interface Decision {
  /** The conversations that it takes out of the list. An undo or a failure leads back to the first. */
  ids: string[];
  /** What happened, for the toast. */
  label: string;
  /** Tells the server, and answers with how to take it back. */
  act(): Promise<Undo | undefined>;
  /** The server cannot take it back, so it is told only once the time to undo has passed. */
  final?: boolean;
  /** More waits in the same conversation. */
  stay?: boolean;
}

export type Decide = (decision: Decision) => Promise<void>;

/** A decision shows at once and reaches the server meanwhile. If the server refuses it, its conversation comes back. */
export function useDecisions({ moveOn, open }: { moveOn(from: string[]): void; open(id?: string): void }) {
  const t = useMessages(messages);
  const say = useProblem();
  const showProblem = useProblemToast();
  const queries = useQueryClient();
  const [leaving, setLeaving] = useState<string[]>([]);
  const undos = useRef<(() => void)[]>([]);
  useHotkeys({ [KEYS.undo]: () => undos.current.at(-1)?.() });
  const refreshList = () => queries.invalidateQueries({ queryKey: ["listConversations"] });

  function offerUndo({ ids, label, final }: Decision, acted: ReturnType<Decision["act"]>, cancel: () => void) {
    const action = {
      label: (
        <>
          {t("undo")}
          <Kbd aria-hidden keys={KEYS.undo} className="max-md:hidden" />
        </>
      ),
      onClick: undo,
    };
    const shown = toast(label, { action, duration: Number.POSITIVE_INFINITY, className: ONLY_THE_LATEST });
    function withdraw() {
      toast.dismiss(shown);
      undos.current = undos.current.filter((other) => other !== undo);
    }
    async function undo() {
      withdraw();
      cancel();
      const takeBack = await acted.catch(() => undefined);
      if (!takeBack) return;
      try {
        await takeBack();
        open(ids[0]);
        toast(t("undone"), { duration: 2 * SECOND });
      } catch (error) {
        showProblem(error);
      }
      await refreshList();
    }
    undos.current.push(undo);
    if (final) setTimeout(withdraw, UNDO_OFFERED);
    else acted.then(() => setTimeout(withdraw, UNDO_OFFERED), withdraw);
  }

  const decide: Decide = async (decision) => {
    const { ids, stay } = decision;
    const cancelling = new AbortController();
    const acted = decision.final ? unlessCancelled(decision.act, cancelling.signal) : decision.act();
    if (!stay) {
      setLeaving((before) => [...before, ...ids]);
      moveOn(ids);
    }
    offerUndo(decision, acted, () => cancelling.abort());
    await acted.catch((error) => {
      const { message, remedy } = say(problemOf(error));
      toast.error(t("notDone", { cause: message }), {
        description: remedy,
        duration: 15 * SECOND,
        action: { label: t("open"), onClick: () => open(ids[0]) },
      });
    });
    await refreshList();
    setLeaving((before) => before.filter((id) => !ids.includes(id)));
  };
  return { decide, leaving };
}

async function unlessCancelled(act: Decision["act"], cancelled: AbortSignal): ReturnType<Decision["act"]> {
  // Closing the tab now would drop the decision, so the browser asks first.
  const warn = (event: Event) => event.preventDefault();
  addEventListener("beforeunload", warn);
  await new Promise((resolve) => {
    setTimeout(resolve, UNDO_OFFERED);
    cancelled.addEventListener("abort", resolve);
  });
  removeEventListener("beforeunload", warn);
  return cancelled.aborted ? async () => {} : act();
}
