import { useQueryClient } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { SECOND } from "#platform/base/time.ts";
import { problemOf, useHotkeys } from "@/app/_client/index.ts";
import { useProblem } from "@/app/_i18n/index.ts";
import { Kbd, toast, useProblemToast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { useMessages } from "../messages.ts";

/** A little under the time for which the server holds a decision. */
const UNDO_OFFERED = 4.7 * SECOND;

/** On a phone a pile of these would cover the next draft. */
const ONLY_THE_LATEST = "max-sm:data-[front=false]:invisible";

type Undo = () => Promise<unknown>;

export interface Decision {
  /** The conversations that it takes out of the list. An undo or a failure leads back to the first. */
  ids: string[];
  /** What happened, for the toast. */
  label: string | (() => string);
  /** For how long the undo is offered. */
  undoFor?: number;
  /** Tells the server, and answers with how to take it back. */
  act(): Promise<Undo | undefined>;
  /** Its undo takes back whatever came last in the conversation, so the next decision there ends the offer. */
  untilNext?: boolean;
  /** More waits in the same conversation. */
  stay?: boolean;
}

export type Decide = (decision: Decision) => Promise<void>;

/** The next conversation opens at once, and the decision is shown as made when the server has it. If it is refused, its conversation comes back. */
export function useDecisions({ moveOn, open }: { moveOn(from: string[]): void; open(id?: string): void }) {
  const t = useMessages();
  const say = useProblem();
  const showProblem = useProblemToast();
  const queries = useQueryClient();
  const [leaving, setLeaving] = useState<string[]>([]);
  const undos = useRef<(() => void)[]>([]);
  const passing = useRef(new Map<string, () => void>());
  useHotkeys({ [KEYS.undo]: () => undos.current.at(-1)?.() });
  const refreshList = () => queries.invalidateQueries({ queryKey: ["listConversations"] });

  function offerUndo({ ids, label, untilNext, undoFor = UNDO_OFFERED }: Decision, acted: ReturnType<Decision["act"]>) {
    const action = {
      label: (
        <>
          {t("undo")}
          <Kbd aria-hidden keys={KEYS.undo} className="max-md:hidden" />
        </>
      ),
      onClick: undo,
    };
    const look = { action, duration: Number.POSITIVE_INFINITY, className: ONLY_THE_LATEST };
    const shown = toast(t("deciding"), look);
    function withdraw() {
      toast.dismiss(shown);
      undos.current = undos.current.filter((other) => other !== undo);
    }
    async function undo() {
      withdraw();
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
    for (const id of ids) {
      passing.current.get(id)?.();
      if (untilNext) passing.current.set(id, withdraw);
    }
    undos.current.push(undo);
    acted.then(() => {
      if (undos.current.includes(undo)) toast(typeof label === "string" ? label : label(), { ...look, id: shown });
      setTimeout(withdraw, undoFor);
    }, withdraw);
  }

  const decide: Decide = async (decision) => {
    const { ids, stay } = decision;
    const acted = decision.act();
    askBeforeClosing(acted);
    if (!stay) {
      setLeaving((before) => [...before, ...ids]);
      moveOn(ids);
    }
    offerUndo(decision, acted);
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

/** Typing is saved first, so a decision can take two calls, and closing the tab between them would drop it. */
function askBeforeClosing(until: Promise<unknown>) {
  const warn = (event: Event) => event.preventDefault();
  const stop = () => removeEventListener("beforeunload", warn);
  addEventListener("beforeunload", warn);
  until.then(stop, stop);
}
