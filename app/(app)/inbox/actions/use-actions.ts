import {
  AlarmClock,
  AlarmClockOff,
  Ban,
  EyeOff,
  FlaskConical,
  Layers,
  Pencil,
  RefreshCw,
  Reply,
  Tag,
  TextQuote,
  UserRoundPlus,
} from "lucide-react";
import { type RefObject, useState } from "react";
import { type Command, type InputOf, useAction, useCommands, useHotkeys, useViewer } from "@/app/_client/index.ts";
import { useMessages } from "@/app/_i18n/index.ts";
import { toast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { lastSorting } from "../conversation.ts";
import type { Decide } from "../decisions.tsx";
import { mayEdit } from "../draft/editable.ts";
import { useRequest } from "../request/use-request.ts";
import type { SteadyView } from "../steady-view.ts";
import { messages } from "./messages.ts";
import { useVerdicts } from "./verdicts.ts";

type DialogName = "redo" | "snooze" | "assign" | "batch" | "snippet" | "category";

export type Actions = ReturnType<typeof useActions>;

/** All that can be done with the open conversation, once, for the buttons, the menu, the keys and the palette. */
export function useActions(view: SteadyView, decide: Decide, text: RefObject<HTMLTextAreaElement | null>) {
  const t = useMessages(messages);
  const { can } = useViewer();
  const [dialog, openDialog] = useState<DialogName>();
  const verdicts = useVerdicts(view, decide, text);
  const request = useRequest(view, decide, text);
  const snooze = useAction("snoozeConversation");
  const saveCase = useAction("saveCase");
  const senderRule = useAction("setSenderRule");
  const { conversation, draft, editor } = view;
  const { id, run, sender } = conversation;

  const offer = (when: unknown, command: Command) => (when ? command : undefined);
  const opening = (name: DialogName, icon: Command["icon"]): Command => ({
    label: t(name),
    icon,
    shortcut: KEYS[name],
    run: () => openDialog(name),
  });
  const setRule = (rule: Omit<InputOf<"setSenderRule">, "id">) => async () =>
    (await senderRule.run({ id, ...rule })) && toast(t("done.rule"));
  const answered = conversation.drafts.some(
    ({ answers, kind, status }) =>
      answers === run?.messageId && kind === "reply" && ["sending", "sent", "unknown"].includes(status),
  );
  const composing = (draft || view.writing) && mayEdit(view);

  /** In a draft that has not been touched the caret would stand before the greeting. */
  function readyForTyping(field: HTMLTextAreaElement) {
    if (!view.writing && field.selectionEnd === 0) field.setSelectionRange(field.value.length, field.value.length);
    return field;
  }

  const all = {
    ...verdicts,
    edit: offer(mayEdit(view), {
      label: composing ? t("edit") : t("write"),
      icon: composing ? Pencil : Reply,
      shortcut: KEYS.edit,
      run: () => (text.current ? focusSoon(readyForTyping(text.current)) : editor.write()),
    }),
    ...request?.commands,
    redo: offer(run?.trace.length && !answered, opening("redo", RefreshCw)),
    category: offer(lastSorting(conversation), opening("category", Tag)),
    batch: offer(draft?.kind === "reply" && draft.status === "pending" && draft.templateKey, opening("batch", Layers)),
    snooze: offer(conversation.place === "approval" || conversation.place === "person", opening("snooze", AlarmClock)),
    wake: offer(conversation.view === "snoozed", {
      label: t("wake"),
      icon: AlarmClockOff,
      run: () => snooze.run({ id, until: null }),
    }),
    assign: opening("assign", UserRoundPlus),
    snippet: offer(composing, opening("snippet", TextQuote)),
    saveCase: offer(run, {
      label: t("saveCase"),
      icon: FlaskConical,
      run: async () => (await saveCase.run({ conversationId: id })) && toast(t("done.savedCase")),
    }),
    block: offer(conversation.address, {
      label: sender.blocked ? t("unblock") : t("block"),
      icon: Ban,
      run: setRule({ blocked: !sender.blocked }),
    }),
    noModel: offer(conversation.address, {
      label: sender.noModel ? t("allowModel") : t("noModel"),
      icon: EyeOff,
      run: setRule({ noModel: !sender.noModel }),
    }),
  };
  // Nothing is decided on a view that is out of date.
  const offered: Partial<typeof all> = can("approve") && !view.news ? all : {};
  const commands = Object.values(offered).filter((command) => command !== undefined);
  const ready = !view.busy;
  useCommands(ready ? commands : []);
  useHotkeys({ [KEYS.approveTyping]: ready && offered.approve?.run, [KEYS.latest]: view.news && view.showLatest });

  return {
    ...offered,
    commands,
    request,
    dialog,
    closeDialog: () => openDialog(undefined),
    /** Puts text in at the caret, or at the end of a draft that has not been touched. */
    insert(snippet: string) {
      const field = text.current;
      if (!field) return;
      readyForTyping(field);
      field.setRangeText(snippet, field.selectionStart, field.selectionEnd, "end");
      editor.change({ text: field.value });
      focusSoon(field);
    },
  };
}

/** A menu or a palette that is closing still holds the focus, so it is asked for twice. */
function focusSoon(field: HTMLElement) {
  field.focus();
  setTimeout(() => field.focus());
}
