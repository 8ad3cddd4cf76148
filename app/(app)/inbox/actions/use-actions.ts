import {
  AlarmClock,
  AlarmClockOff,
  Ban,
  Bot,
  Check,
  EyeOff,
  Flag,
  FlaskConical,
  Forward,
  Layers,
  ListChecks,
  ListPlus,
  Pencil,
  RefreshCw,
  Reply,
  SquarePen,
  Tag,
  Tags,
  TextQuote,
  UserRoundPlus,
} from "lucide-react";
import { type RefObject, useState } from "react";
import { type Command, type InputOf, useAction, useCommands, useHotkeys, useViewer } from "@/app/_client/index.ts";
import { toast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import type { Go } from "../address.ts";
import { lastSorting, seen } from "../conversation.ts";
import { useRequests } from "../decision/use-requests.ts";
import { mayEdit } from "../draft/editable.ts";
import { fieldOf } from "../draft/field.ts";
import type { Content } from "../draft/unsaved.ts";
import { useRequest } from "../request/use-request.ts";
import type { SteadyView } from "../steady-view.ts";
import { useChangeVerdicts } from "../webhook/verdicts.ts";
import { useMessages } from "./messages.ts";
import type { Decide } from "./use-decisions.tsx";
import { useTyping } from "./use-typing.ts";
import { useVerdicts } from "./verdicts.ts";

type DialogName =
  | "done"
  | "redo"
  | "snooze"
  | "assign"
  | "tag"
  | "priority"
  | "batch"
  | "snippet"
  | "category"
  | "fixRequests"
  | "agent"
  | "settle"
  | "forward"
  | "writeAbout";

export type Actions = ReturnType<typeof useActions>;

/** All that can be done with the open conversation, once, for the buttons, the menu, the keys and the palette. */
export function useActions(view: SteadyView, decide: Decide, go: Go, text: RefObject<HTMLElement | null>) {
  const t = useMessages();
  const { can } = useViewer();
  const [dialog, openDialog] = useState<DialogName>();
  const requests = useRequests(view, decide);
  const verdicts = useVerdicts(view, decide, text, requests);
  const changeVerdicts = useChangeVerdicts(view.draft, verdicts, () => openDialog("done"));
  const request = useRequest(view, decide, text);
  const typing = useTyping(view);
  const save = useAction("editDraft");
  const takeUp = useAction("answerForwarded");
  const snooze = useAction("snoozeConversation");
  const saveCase = useAction("saveCase");
  const senderRule = useAction("setSenderRule");
  const { conversation, draft, editor } = view;
  const { id, run, sender, forwardedFrom, latestMessageId } = conversation;

  const offer = (when: unknown, command: Command) => (when ? command : undefined);
  const opening = (name: Exclude<DialogName, "done">, icon: Command["icon"]): Command => ({
    label: t(name),
    icon,
    shortcut: KEYS[name],
    run: () => openDialog(name),
  });
  // A block withdraws the flow's draft, so what was typed in it is saved first.
  const setRule = (rule: Omit<InputOf<"setSenderRule">, "id">) => () =>
    view.follow(async () => (await senderRule.run({ id, ...rule })) && toast(t("done.rule")));
  const answered = conversation.drafts.some(
    ({ answers, kind, status }) =>
      answers === run?.messageId && kind === "reply" && ["sending", "sent", "unknown"].includes(status),
  );
  const composing = (draft || view.writing) && mayEdit(view);

  const focusText = () => text.current && typing.focus(text.current);

  async function markReady() {
    const saved = editor.state();
    if (saved.draft && !saved.dirty && (await save.run(seen(saved.draft)))) toast(t("done.ready"));
  }

  async function answerForwarded() {
    const theirs = await takeUp.run({ id, latestMessageId });
    if (theirs) go({ place: theirs.place, conversation: theirs.id }, "push");
  }

  const all = {
    ...verdicts,
    ...changeVerdicts,
    edit: offer(mayEdit(view), {
      label: composing ? t("edit") : t("write"),
      icon: composing ? Pencil : Reply,
      shortcut: KEYS.edit,
      run: () => (text.current ? focusText() : editor.write()),
    }),
    ready: offer(draft?.status === "pending" && draft.unfinished && !view.writer, {
      label: t("ready"),
      icon: Check,
      run: () => view.follow(markReady),
    }),
    takeOver: offer(view.writer, {
      label: t("takeOver"),
      icon: Pencil,
      run() {
        focusText();
        editor.change({});
      },
    }),
    answerForwarded: offer(forwardedFrom && conversation.unanswered.length > 0, {
      label: t("answerForwarded", { address: forwardedFrom?.address ?? "" }),
      icon: Forward,
      shortcut: KEYS.answerForwarded,
      run: () => view.follow(answerForwarded),
    }),
    forward: offer(conversation.messages.length > 0, opening("forward", Forward)),
    writeAbout: offer(latestMessageId, opening("writeAbout", SquarePen)),
    ...request?.commands,
    redo: offer(run?.trace.length && !answered, opening("redo", RefreshCw)),
    agent: offer(run?.owed && run.messageId === latestMessageId && run.status !== "working", opening("agent", Bot)),
    settle: offer(requests.changeable.length > 0, opening("settle", ListChecks)),
    category: offer(lastSorting(conversation), opening("category", Tag)),
    fixRequests: offer(lastSorting(conversation), opening("fixRequests", ListPlus)),
    batch: offer(
      draft?.kind === "reply" && draft.status === "pending" && draft.templateKey && !view.unfinished,
      opening("batch", Layers),
    ),
    snooze: offer(conversation.place === "approval" || conversation.place === "person", opening("snooze", AlarmClock)),
    wake: offer(conversation.view === "snoozed", {
      label: t("wake"),
      icon: AlarmClockOff,
      run: () => snooze.run({ id, until: null }),
    }),
    assign: opening("assign", UserRoundPlus),
    tag: opening("tag", Tags),
    priority: opening("priority", Flag),
    snippet: offer(composing, {
      ...opening("snippet", TextQuote),
      run() {
        if (text.current) typing.begin(text.current);
        openDialog("snippet");
      },
    }),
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
  const offered: Partial<typeof all> =
    can("approve") && !view.news ? (view.unfinished ? withoutLetters(all) : all) : {};
  const commands = Object.values(offered).filter((command) => command !== undefined);
  const idle = !view.busy;
  useCommands(idle ? commands : []);
  useHotkeys({ [KEYS.approveTyping]: idle && offered.approve?.run, [KEYS.latest]: view.news && view.showLatest });

  return {
    ...offered,
    commands,
    request,
    requests,
    dialog,
    go,
    focusText,
    closeDialog: () => openDialog(undefined),
    /** Puts text in at the caret, or at the end of a draft that has not been touched. */
    insert(words: string, origins?: Content["origins"]) {
      const field = text.current;
      if (!field) return;
      typing.begin(field);
      fieldOf(field, (whole) => editor.change({ text: whole })).insert(words);
      editor.change({ origins });
      typing.focus(field);
    },
  };
}

/** No letter decides an unfinished reply, so none is shown as if it did. */
function withoutLetters<Commands extends Record<string, Command | undefined>>(commands: Commands): Commands {
  const keyFor = (key?: string) =>
    key === KEYS.approve ? KEYS.approveTyping : key === KEYS.edit || key?.startsWith("mod+") ? key : undefined;
  const changed = Object.entries(commands).map(([name, one]) => [
    name,
    one && { ...one, shortcut: keyFor(one.shortcut) },
  ]);
  return Object.fromEntries(changed);
}
