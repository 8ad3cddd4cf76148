"use client";

import { Settings } from "lucide-react";
import { useRouter } from "next/navigation";
import { call, useAction, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Dialog, Field, FormDialog, Picker, Textarea, toast } from "@/app/_ui/index.ts";
import { Forward } from "../compose/forward.tsx";
import { NewMail } from "../compose/new-mail.tsx";
import { lastSorting, lastWriting } from "../conversation.ts";
import { GiveToAgent, Settle } from "../decision/dialogs.tsx";
import { FixRequests } from "../decision/fix-requests.tsx";
import type { SteadyView } from "../steady-view.ts";
import { AssignPicker, SnoozePicker } from "../triage/pickers.tsx";
import { PriorityDialog, TagDialog } from "../triage/triage.tsx";
import { DoneDialog } from "../webhook/done-dialog.tsx";
import { Batch } from "./batch.tsx";
import { useMessages } from "./messages.ts";
import type { Actions } from "./use-actions.ts";
import type { Decide } from "./use-decisions.tsx";

export interface DialogProps {
  view: SteadyView;
  actions: Actions;
  decide: Decide;
}

const DIALOGS = {
  redo: Redo,
  snooze: Snooze,
  assign: Assign,
  tag: TagDialog,
  priority: PriorityDialog,
  batch: Batch,
  snippet: Snippets,
  category: Category,
  fixRequests: FixRequests,
  agent: GiveToAgent,
  settle: Settle,
  done: DoneDialog,
  forward: Forward,
  writeAbout: WriteAbout,
};

export function ActionDialogs(props: DialogProps) {
  const Open = props.actions.dialog && DIALOGS[props.actions.dialog];
  return Open && <Open {...props} />;
}

function Redo({ view, actions: { closeDialog, agent } }: DialogProps) {
  const t = useMessages();
  const redo = useAction("redoRun");
  const { run, noAgent } = view.conversation;
  const writing = lastWriting(view.conversation);
  function submit(form: FormData) {
    const note = String(form.get("note") ?? "").trim() || undefined;
    const trace = run?.trace ?? [];
    // With no text of a model's, it goes back to the model's last answer, but not past a person's correction.
    const asked = trace.findLastIndex(({ rung }) => rung === "model");
    const corrected = trace.findLastIndex(({ rung }, at) => rung === "person" && at < trace.length - 1);
    const position = writing >= 0 ? writing : Math.max(asked, corrected + 1);
    closeDialog();
    if (run) void view.follow(() => redo.run({ id: run.id, note, position }));
  }
  if (writing < 0) {
    return (
      <Dialog
        size="sm"
        onOpenChange={closeDialog}
        title={t("redoDialog.plainTitle")}
        description={[t("redoDialog.plainHint"), agent && !noAgent ? t("redoDialog.orAgent") : []].flat().join(" ")}
        onSubmit={submit}
        footer={
          <>
            {agent && !noAgent && <Button onClick={agent.run}>{agent.label}</Button>}
            <Button type="submit" variant="primary" autoFocus shortcut="enter">
              {t("redo")}
            </Button>
          </>
        }
      />
    );
  }
  return (
    <FormDialog
      onOpenChange={closeDialog}
      title={t("redoDialog.title")}
      description={t("redoDialog.hint")}
      onSubmit={submit}
      action={t("redo")}
      shortcut="enter"
      cancel
    >
      <Field label={t("redoDialog.note")}>
        <Textarea name="note" rows={3} maxLength={4000} placeholder={t("redoDialog.example")} submitOnEnter />
      </Field>
    </FormDialog>
  );
}

function Category({ view, actions: { closeDialog, fixRequests } }: DialogProps) {
  const t = useMessages();
  const correct = useAction("correctCategory");
  const { run } = view.conversation;
  const sorting = lastSorting(view.conversation);
  const unsorted = Boolean(run && sorting && !sorting.category);
  const suggested = useOperation("suggestCategory", { id: run?.id ?? "" }, { enabled: unsorted }).data?.category;
  if (!run || !sorting) return null;
  const choice = (category: string | null) => ({
    label: category ?? t("categoryDialog.none"),
    hint: category && category === suggested ? t("categoryDialog.suggested") : undefined,
    current: category === (sorting.category ?? null),
    run: () => view.follow(async () => (await correct.run({ id: run.id, category })) && toast(t("done.category"))),
  });
  return (
    <Picker
      numbered
      title={t("categoryDialog.title")}
      choices={[
        ...[...(sorting.categories ?? []), null].map(choice),
        ...(fixRequests ? [{ ...fixRequests, shortcut: undefined }] : []),
      ]}
      onClose={closeDialog}
    />
  );
}

function Snooze({ view, actions: { closeDialog }, decide }: DialogProps) {
  const t = useMessages();
  const format = useFormat();
  const { id } = view.conversation;
  const snoozeUntil = (until: number) =>
    decide({
      ids: [id],
      label: t("done.snoozed", { when: format.dateTime(until) }),
      act: () =>
        call("snoozeConversation", { id, until }).then(() => () => call("snoozeConversation", { id, until: null })),
    });
  return <SnoozePicker onPick={snoozeUntil} onClose={closeDialog} />;
}

function Assign({ view, actions: { closeDialog } }: DialogProps) {
  const assign = useAction("assignConversation");
  const { id, mailboxId, assigneeId } = view.conversation;
  return (
    <AssignPicker
      mailboxIds={[mailboxId]}
      current={assigneeId}
      onPick={(assigneeId) => assign.run({ id, assigneeId })}
      onClose={closeDialog}
    />
  );
}

function WriteAbout({ view, actions: { closeDialog, go } }: DialogProps) {
  return <NewMail about={view.conversation} go={go} onClose={closeDialog} />;
}

function Snippets({ view, actions: { closeDialog, insert } }: DialogProps) {
  const t = useMessages();
  const router = useRouter();
  const { data } = useOperation("fillSnippets", { id: view.conversation.id });
  const manage = { label: t("snippetDialog.manage"), icon: Settings, run: () => router.push("/settings/snippets") };
  const choices = data && [
    ...data.items
      .flatMap(({ byOrder, ...plain }) => [
        ...byOrder.map((filled) => ({ ...filled, name: `${plain.name} · ${filled.number}` })),
        plain,
      ])
      .map(({ name, text, origins }) => ({ label: name, hint: text, run: () => insert(text, origins) })),
    manage,
  ];
  return <Picker title={t("snippet")} choices={choices} onClose={closeDialog} />;
}
