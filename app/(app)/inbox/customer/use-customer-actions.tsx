import { ListTodo, Merge as MergeIcon, Split as SplitIcon } from "lucide-react";
import { useState } from "react";
import { type Command, useCommands, useViewer } from "@/app/_client/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import type { Decide } from "../actions/use-decisions.tsx";
import { Merge, Split } from "../regroup/dialogs.tsx";
import { useRegrouping } from "../regroup/use-regrouping.ts";
import type { SteadyView } from "../steady-view.ts";
import { rowChoiceIn } from "./choice.ts";
import { useMessages } from "./messages.ts";
import { PickRow } from "./pick-row.tsx";

const DIALOGS = { pickRow: PickRow, merge: Merge, split: Split };
type Name = keyof typeof DIALOGS;

export type CustomerActions = ReturnType<typeof useCustomerActions>;

/** What can be done with the customer's rows and other conversations, for the panel, the menu, the keys and the palette. */
export function useCustomerActions(view: SteadyView, decide: Decide) {
  const t = useMessages();
  const { can } = useViewer();
  const [dialog, openDialog] = useState<Name>();
  const regrouping = useRegrouping(view, decide);
  const { conversation } = view;
  const allowed = can("approve") && !view.news;
  const offer = (name: Name, icon: Command["icon"], when: unknown): Command | undefined =>
    allowed && when
      ? { label: t(name), icon, shortcut: view.unfinished ? undefined : KEYS[name], run: () => openDialog(name) }
      : undefined;

  const choice = rowChoiceIn(conversation);
  const received = conversation.messages.filter(({ direction }) => direction === "in");
  const pickRow = offer("pickRow", ListTodo, choice);
  const merge = offer("merge", MergeIcon, conversation.messages.length > 0);
  const split = offer("split", SplitIcon, received.length > 1);
  const commands = [pickRow, merge, split].filter((command) => command !== undefined);
  useCommands(view.busy ? [] : commands);

  const Open = dialog && DIALOGS[dialog];
  return {
    pickRow,
    merge,
    split,
    /** The pick, where the flow has stopped for want of it. */
    nextStep: choice?.inUse === -1 && !view.draft && !view.unfinished ? pickRow : undefined,
    unlink: allowed ? regrouping.unlink : undefined,
    dialog: Open && <Open view={view} regrouping={regrouping} onClose={() => openDialog(undefined)} />,
  };
}
