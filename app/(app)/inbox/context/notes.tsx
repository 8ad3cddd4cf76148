"use client";

import { AtSign, StickyNote, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { useAction, useCommands, useOperation, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Field, IconButton, Textarea } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { Promises } from "../../promises/in-conversation.tsx";
import type { Conversation } from "../conversation.ts";
import { useMessages as useTriageMessages } from "../triage/messages.ts";
import { mentionedIn, useNameOffers } from "./mentions.tsx";
import { useMessages } from "./messages.ts";

/** Notes that were begun, kept while the person looks at other conversations. */
const begun = new Map<string, string>();

/** What only the team sees under the draft: its promises and its notes. */
export function Notes({ conversation }: { conversation: Conversation }) {
  const { id: conversationId, notes } = conversation;
  const t = useMessages();
  const triage = useTriageMessages();
  const format = useFormat();
  const viewer = useViewer();
  const remove = useAction("deleteNote");
  const dismiss = useAction("dismissMentions");
  return (
    <>
      <Promises conversation={conversation} />
      {notes.map(({ id, author, createdAt, text, mentionsYou }) => (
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
          {mentionsYou && (
            <Button
              size="sm"
              icon={AtSign}
              pending={dismiss.pending}
              title={triage("dismissHint")}
              onClick={() => dismiss.run({ id: conversationId })}
            >
              {triage("dismiss")}
            </Button>
          )}
          {author.id === viewer.id && viewer.can("draft") && (
            <IconButton size="sm" icon={Trash2} label={t("deleteNote")} onClick={() => remove.run({ id })} />
          )}
        </div>
      ))}
      {viewer.can("draft") && <NoteForm id={conversationId} />}
    </>
  );
}

function NoteForm({ id }: { id: string }) {
  const t = useMessages();
  const triage = useTriageMessages();
  const format = useFormat();
  const { data, refetch } = useOperation("listMentionable", { id }, { enabled: (begun.get(id) ?? "").includes("@") });
  const add = useAction("addNote");
  const [caret, setCaret] = useState<number>();
  const field = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(begun.get(id) ?? "");
  useCommands([{ label: t("note"), icon: StickyNote, shortcut: KEYS.note, run: () => field.current?.focus() }]);
  function type(typed: string) {
    begun.set(id, typed);
    setText(typed);
  }
  const people = data?.items ?? [];
  const offers = useNameOffers(text.slice(0, caret ?? 0), people, (typed, name) => {
    const note = field.current;
    note?.setRangeText(`${name} `, note.selectionStart - typed.length, note.selectionStart, "end");
    type(note?.value ?? text);
    setCaret(note?.selectionStart);
  });
  const named = mentionedIn(text, people).map(({ name }) => name);
  return (
    <form
      data-writing
      className="relative flex items-start gap-2"
      onSubmit={async (event) => {
        event.preventDefault();
        // A quick note can be sent before the names have come.
        const known = data ?? (text.includes("@") ? (await refetch()).data : undefined);
        const mentions = mentionedIn(text, known?.items ?? []).map((person) => person.id);
        if (text.trim() && (await add.run({ id, text, mentions }))) type("");
      }}
    >
      {offers.list}
      <Field className="grow" hint={named.length > 0 && triage("willSee", { names: format.list(named) })}>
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
          {...offers.field}
          onChange={({ target }) => {
            type(target.value);
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onBlur={() => setCaret(undefined)}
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
