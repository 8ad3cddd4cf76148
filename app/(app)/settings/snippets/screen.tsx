"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Pencil, Plus, TextQuote, Trash2 } from "lucide-react";
import { useState } from "react";
import { type InputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import {
  Button,
  EmptyState,
  Field,
  FormDialog,
  IconButton,
  Input,
  Note,
  PageHeader,
  ProblemNote,
  Textarea,
  toast,
} from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

type Snippet = InputOf<"saveSnippet">;

export function SnippetsScreen() {
  const t = useMessages();
  const mayEdit = useViewer().can("approve");
  const { data, problem } = useOperation("listSnippets", {}, { live: ["settings"] });
  const [editing, setEditing] = useState<Snippet>();
  const remove = useAction("deleteSnippet");
  const restore = useAction("saveSnippet");

  async function removeWithUndo(id: string) {
    const removed = await remove.run({ id });
    if (!removed) return;
    const { name, text } = removed;
    toast(t("removed", { name }), { action: { label: t("undo"), onClick: () => restore.run({ name, text }) } });
  }

  return (
    <>
      <PageHeader
        title={t("title")}
        description={t("description")}
        actions={
          mayEdit && (
            <Button variant="primary" icon={Plus} onClick={() => setEditing({ name: "", text: "" })}>
              {t("add")}
            </Button>
          )
        }
      />
      <ProblemNote problem={problem} />
      {data?.total === 0 && (
        <EmptyState
          icon={TextQuote}
          help="reference/writing#snippets"
          title={t("empty")}
          description={t("emptyHint")}
        />
      )}
      <ul className="divide-y rounded-xl border empty:hidden">
        {data?.items.map((snippet) => (
          <li key={snippet.id} className="flex items-start gap-1 py-3 pr-2 pl-4">
            <div className="min-w-0 grow">
              <p className="truncate font-medium">{snippet.name}</p>
              <p className="wrap-anywhere line-clamp-2 text-muted text-sm">{snippet.text}</p>
            </div>
            {mayEdit && (
              <IconButton
                icon={Pencil}
                label={t("editOne", { name: snippet.name })}
                onClick={() => setEditing(snippet)}
              />
            )}
            {mayEdit && (
              <IconButton
                icon={Trash2}
                label={t("deleteOne", { name: snippet.name })}
                onClick={() => removeWithUndo(snippet.id)}
              />
            )}
          </li>
        ))}
      </ul>
      {editing && (
        <SnippetDialog
          snippet={editing}
          stored={data?.items.find(({ id }) => id === editing.id)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

const EXAMPLES = "{{ sender.name }}, {{ mail.subject }}, {{ me.name }}";

interface SnippetDialogProps {
  /** As it was when the dialog opened. */
  snippet: Snippet;
  /** As it is now. If a colleague has deleted it, what was typed is saved as a new one. */
  stored: Snippet | undefined;
  onClose(): void;
}

function SnippetDialog({ snippet, stored, onClose }: SnippetDialogProps) {
  const t = useMessages();
  const save = useAction("saveSnippet", { inline: true });
  const queries = useQueryClient();
  const newer = stored?.revision !== snippet.revision && !save.pending ? stored : undefined;
  async function submit(form: FormData, revision = snippet.revision) {
    const typed = { name: String(form.get("name")), text: String(form.get("text")) };
    if (await save.run({ id: stored?.id, revision, ...typed })) onClose();
    // The refusal may be the first sign of a colleague's change.
    else await queries.invalidateQueries({ queryKey: ["listSnippets"] });
  }
  return (
    <FormDialog
      onOpenChange={onClose}
      title={snippet.id ? t("editOne", { name: snippet.name }) : t("add")}
      onSubmit={submit}
      action={t("save")}
      submission={{ pending: save.pending }}
      cancel
    >
      <Field label={t("name")}>
        <Input name="name" required maxLength={100} defaultValue={snippet.name} />
      </Field>
      <Field label={t("text")} hint={t("valuesHint", { values: EXAMPLES })}>
        <Textarea name="text" required rows={8} defaultValue={snippet.text} />
      </Field>
      <ProblemNote problem={save.problem} />
      {newer && (
        <Note
          tone="warning"
          title={t("newer", { name: newer.name })}
          actions={
            <Button
              size="sm"
              onClick={({ currentTarget: { form } }) => form && submit(new FormData(form), newer.revision)}
            >
              {t("replace")}
            </Button>
          }
        >
          <p className="whitespace-pre-wrap">{newer.text}</p>
        </Note>
      )}
    </FormDialog>
  );
}
