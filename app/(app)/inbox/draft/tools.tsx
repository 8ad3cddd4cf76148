"use client";

import { Paperclip, TextQuote, X } from "lucide-react";
import { useRef } from "react";
import { downloadUrl } from "@/app/_client/index.ts";
import { Button, IconButton, Kbd, useProblemToast } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { HelpButton, HelpStanding, useWritingHelp } from "../assist/writing.tsx";
import { FileChip } from "../files/file-chip.tsx";
import { StyleButtons } from "./composer.tsx";
import { useMessages } from "./messages.ts";
import type { DraftProps } from "./standing.tsx";
import type { Composer } from "./use-composer.ts";

interface ToolsProps extends Omit<DraftProps, "text"> {
  editable: boolean;
  composer: Composer;
}

/** The draft's files, the buttons that format it or add a file or a snippet, and the quicker ways to approve. */
export function Tools({ view, actions, editable, composer }: ToolsProps) {
  const t = useMessages();
  const showProblem = useProblemToast();
  const { conversation, draft, content, editor } = view;
  const chooser = useRef<HTMLInputElement>(null);
  const known = [...conversation.files, ...view.uploaded];
  const help = useWritingHelp(view, editable, actions.focusText);

  return (
    <div className="flex flex-wrap items-center gap-1.5 px-2.5 pb-2 empty:hidden">
      <HelpStanding view={view} help={help} />
      {editable && (
        <>
          <span className="flex border-r pr-1.5">
            <StyleButtons composer={composer} />
          </span>
          <IconButton
            size="sm"
            icon={Paperclip}
            label={t("attach")}
            pending={view.uploads > 0}
            onClick={() => chooser.current?.click()}
          />
          <IconButton size="sm" icon={TextQuote} label={t("snippet")} onClick={actions.snippet?.run} />
          <HelpButton help={help} />
          <input
            ref={chooser}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              for (const file of target.files ?? []) editor.attach(file).catch(showProblem);
              target.value = "";
            }}
          />
        </>
      )}
      {content.attachments.map((fileId) => {
        const { name, size } = known.find(({ id }) => id === fileId) ?? { name: "…", size: 0 };
        const href = draft?.attachments.includes(fileId)
          ? downloadUrl("getDraftAttachment", { id: draft.id, fileId })
          : undefined;
        const detach = () => editor.change({ attachments: content.attachments.filter((id) => id !== fileId) });
        return (
          <FileChip key={fileId} name={name} size={size} href={href}>
            {editable && <IconButton size="sm" icon={X} label={t("removeOne", { name })} onClick={detach} />}
          </FileChip>
        );
      })}
      {editable && (
        <div className="ml-auto flex flex-wrap items-center justify-end gap-x-2">
          {actions.approve?.shortcut === KEYS.approve && (
            <span
              aria-hidden
              className="invisible flex items-center gap-1.5 pr-1.5 text-muted text-xs group-has-[[data-text]:focus]/draft:visible max-md:hidden"
            >
              <Kbd keys={KEYS.approveTyping} /> {actions.approve.label}
            </span>
          )}
          {actions.approveAll && view.unfinished && (
            <Button
              variant="ghost"
              size="sm"
              icon={actions.approveAll.icon}
              shortcut={KEYS.approveAll}
              disabled={view.busy}
              onClick={actions.approveAll.run}
              className="max-md:hidden"
            >
              {actions.approveAll.label}
            </Button>
          )}
          {actions.ready && (
            <Button
              variant="ghost"
              size="sm"
              icon={actions.ready.icon}
              disabled={view.busy}
              onClick={actions.ready.run}
            >
              {actions.ready.label}
            </Button>
          )}
          {actions.batch && (
            <Button
              // An area of its own, with no text: pressing it is not working on this draft.
              data-writing
              variant="ghost"
              size="sm"
              icon={actions.batch.icon}
              shortcut={KEYS.batch}
              onClick={actions.batch.run}
            >
              {t("like")}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
