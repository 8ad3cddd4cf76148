import { useEffect, useState } from "react";
import { call, type OutputOf, useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { EditDialog, Field, Input, Textarea, useProblemToast } from "@/app/_ui/index.ts";
import { useMailboxChoice } from "../_sharing/mailbox-choice.tsx";
import { useMessages } from "./messages.ts";

export function NoteDialog({ id, close }: { id: string | undefined; close(): void }) {
  const t = useMessages();
  const format = useFormat();
  const showProblem = useProblemToast();
  const readOnly = !useViewer().can("publish");
  const save = useAction("saveKnowledge", { inline: true });
  const remove = useAction("deleteKnowledge");
  // Read once and past the cache: the revision must be that of the text in the form.
  const [note, setNote] = useState<OutputOf<"getKnowledge">>();
  useEffect(() => {
    if (id) call("getKnowledge", { id }).then(setNote, showProblem);
  }, [id, showProblem]);
  const { field: mailboxes, mailboxIds } = useMailboxChoice(note);
  if (id && note?.id !== id) return null;
  return (
    <EditDialog
      title={note ? (note.fileName ?? t("note.title")) : t("newNote")}
      description={note && t("note.changed", { name: note.author.name, when: format.dateTime(note.updatedAt) })}
      readOnly={readOnly}
      action={save}
      save={(field) =>
        save.run({ id, revision: note?.revision, title: field("title"), text: field("text"), mailboxIds })
      }
      remove={note && (() => remove.run({ id: note.id }))}
      close={close}
    >
      <Field label={t("note.name")}>
        <Input name="title" required maxLength={200} readOnly={readOnly} defaultValue={note?.title} />
      </Field>
      <Field label={t("text")} hint={t("note.hint")}>
        <Textarea name="text" required rows={14} readOnly={readOnly} defaultValue={note?.text} />
      </Field>
      {!readOnly && mailboxes}
    </EditDialog>
  );
}
