"use client";

import { useAction } from "@/app/_client/index.ts";
import { Dialog, Field, FormDialog, Picker, ProblemNote, Textarea } from "@/app/_ui/index.ts";
import type { DialogProps } from "../actions/dialogs.tsx";
import { useMessages } from "./messages.ts";

export function GiveToAgent({ view, actions: { closeDialog } }: DialogProps) {
  const t = useMessages();
  const give = useAction("giveToAgent");
  const { run, noAgent } = view.conversation;
  if (noAgent) {
    return (
      <Dialog size="sm" onOpenChange={closeDialog} title={t("agent.title")}>
        <ProblemNote tone="warning" problem={noAgent} />
      </Dialog>
    );
  }
  function submit(form: FormData) {
    closeDialog();
    if (run) void view.follow(() => give.run({ id: run.id, note: String(form.get("note")) }));
  }
  return (
    <FormDialog
      onOpenChange={closeDialog}
      title={t("agent.title")}
      description={[t("agent.hint"), view.draft?.kind === "reply" ? t("agent.replaces") : []].flat().join(" ")}
      onSubmit={submit}
      action={t("agent.title")}
      shortcut="enter"
      cancel
    >
      <Field label={t("agent.note")}>
        <Textarea name="note" rows={3} maxLength={4000} placeholder={t("agent.example")} submitOnEnter />
      </Field>
    </FormDialog>
  );
}

export function Settle({ actions: { closeDialog, requests } }: DialogProps) {
  const t = useMessages();
  const choices = requests.changeable.map((request) => ({
    label: t(request.standing === "open" ? "settleOne" : "reopenOne", {
      request: request.category ?? t("somethingElse"),
    }),
    hint: request.quote,
    shortcut: `${request.place + 1}`,
    run: () => requests.toggle(request),
  }));
  return <Picker numbered title={t("settleTitle")} choices={choices} onClose={closeDialog} />;
}
