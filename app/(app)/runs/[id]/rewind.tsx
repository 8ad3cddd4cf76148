"use client";

import { History } from "lucide-react";
import { useRouter } from "next/navigation";
import { useAction } from "@/app/_client/index.ts";
import { Field, FormDialog, IconButton, Textarea } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** A step of the flow, or one of the agent's turns. */
export type RewindTarget = { name: string } & ({ position: number } | { eventId: string });

export function RewindButton({ name, onClick }: { name: string; onClick(): void }) {
  const t = useMessages();
  return <IconButton size="sm" icon={History} label={t("rewind.title", { name })} onClick={onClick} />;
}

export function RewindDialog({ runId, target, close }: { runId: string; target: RewindTarget; close(): void }) {
  const t = useMessages();
  const router = useRouter();
  const toStep = useAction("redoRun", { inline: true });
  const toTurn = useAction("rewindAgent", { inline: true });

  async function submit(form: FormData) {
    const note = String(form.get("note")).trim();
    const answer =
      "eventId" in target
        ? await toTurn.run({ runId, eventId: target.eventId, note })
        : await toStep.run({ id: runId, position: target.position, note: note || undefined });
    if (!answer) return;
    close();
    router.push(`/runs/${answer.runId}`);
  }

  return (
    <FormDialog
      onOpenChange={close}
      title={t("rewind.title", { name: target.name })}
      description={t("rewind.help")}
      onSubmit={submit}
      action={t("rewind.run")}
      submission={"eventId" in target ? toTurn : toStep}
      cancel
    >
      <Field label={t("rewind.note")} hint={t("rewind.hint")}>
        <Textarea name="note" rows={3} maxLength={2000} />
      </Field>
    </FormDialog>
  );
}
