"use client";

import { call } from "@/app/_client/index.ts";
import { Field, FormDialog, Input } from "@/app/_ui/index.ts";
import type { Actions } from "../actions/use-actions.ts";
import type { Decide } from "../actions/use-decisions.tsx";
import { seen } from "../conversation.ts";
import type { SteadyView } from "../steady-view.ts";
import { useMessages } from "./messages.ts";

const INPUTS: Record<string, string> = { date: "date", file: "url" };

/** A person says that a request was carried out, and gives what the flow needs of its answer. */
export function DoneDialog({ view, actions, decide }: { view: SteadyView; actions: Actions; decide: Decide }) {
  const t = useMessages();
  const { conversation, draft } = view;
  if (!draft) return null;
  const { as = "", needs = {}, repeats } = draft.notes.change ?? {};
  const earlier = conversation.drafts.find(({ id, status }) => id === repeats && status === "sent")?.notes.change;
  const isKnown = (earlier?.told ?? earlier?.answer) !== undefined;
  const fields = isKnown ? [] : Object.entries(needs).filter(([, type]) => type !== "list");

  function submit(form: FormData) {
    actions.closeDialog();
    if (!draft) return;
    const answer = Object.fromEntries(fields.map(([path]) => [path, String(form.get(`${as}.${path}`))]));
    const act = async () => {
      await call("markDraftSent", { ...seen(draft), answer, undoable: true });
      return () => call("undoDecision", { id: conversation.id });
    };
    void decide({ ids: [conversation.id], label: t("marked"), act });
  }

  return (
    <FormDialog
      cancel
      size="sm"
      title={t("done")}
      description={t(`dialog.${isKnown ? "earlier" : fields.length > 0 ? "values" : "plain"}`)}
      action={t("dialog.action")}
      onOpenChange={actions.closeDialog}
      onSubmit={submit}
    >
      {fields.map(([path, type]) => (
        <Field
          key={path}
          label={[as, ...path.split(".")].filter(Boolean).join(" › ")}
          hint={type === "file" && t("dialog.file")}
        >
          <Input name={`${as}.${path}`} type={INPUTS[type]} autoComplete="off" />
        </Field>
      ))}
    </FormDialog>
  );
}
