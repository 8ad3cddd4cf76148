"use client";

import { StickyNote, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { useAction, useCommands, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Field, IconButton, Textarea } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import type { Conversation } from "../conversation.ts";
import { useMessages } from "./messages.ts";

/** Notes that were begun, kept while the person looks at other conversations. */
const begun = new Map<string, string>();

export function Notes({ conversation: { id, notes } }: { conversation: Conversation }) {
  const t = useMessages();
  const format = useFormat();
  const viewer = useViewer();
  const remove = useAction("deleteNote");
  return (
    <>
      {notes.map(({ id, author, createdAt, text }) => (
        <div
          key={id}
          className="flex items-start gap-2 rounded-lg border-warning/50 border-l-2 bg-warning-soft/60 py-2 pr-1.5 pl-3 text-sm"
        >
          <div className="wrap-anywhere min-w-0 grow">
            <p className="text-muted text-xs">
              <span className="font-semibold text-ink">{author.name}</span> · {t("internal")} · {format.when(createdAt)}
            </p>
            <p className="mt-0.5 whitespace-pre-wrap">{text}</p>
          </div>
          {author.id === viewer.id && viewer.can("draft") && (
            <IconButton size="sm" icon={Trash2} label={t("deleteNote")} onClick={() => remove.run({ id })} />
          )}
        </div>
      ))}
      {viewer.can("draft") && <NoteForm id={id} />}
    </>
  );
}

function NoteForm({ id }: { id: string }) {
  const t = useMessages();
  const add = useAction("addNote");
  const field = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(begun.get(id) ?? "");
  useCommands([{ label: t("note"), icon: StickyNote, shortcut: KEYS.note, run: () => field.current?.focus() }]);
  function type(typed: string) {
    begun.set(id, typed);
    setText(typed);
  }
  return (
    <form
      data-writing
      className="flex items-end gap-2"
      onSubmit={async (event) => {
        event.preventDefault();
        if (text.trim() && (await add.run({ id, text }))) type("");
      }}
    >
      <Field className="grow">
        <Textarea
          name="text"
          ref={field}
          rows={1}
          submitOnEnter
          aria-label={t("note")}
          placeholder={t("notePlaceholder")}
          maxLength={10_000}
          value={text}
          readOnly={add.pending}
          onChange={({ target }) => type(target.value)}
          className="field-sizing-content resize-none border-transparent bg-ink/4 text-sm focus:bg-surface"
        />
      </Field>
      {text.trim() && (
        <Button type="submit" pending={add.pending}>
          {t("addNote")}
        </Button>
      )}
    </form>
  );
}
