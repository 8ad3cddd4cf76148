import { useQueryClient } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useState } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { call, problemOf } from "@/app/_client/index.ts";
import { Button, EncodingDialog, IconButton, Note, ProblemNote, toast } from "@/app/_ui/index.ts";
import { MailboxesDialog, useSharing } from "../_sharing/mailbox-choice.tsx";
import { useMessages } from "./messages.ts";

interface Upload {
  file: File;
  encoding?: string | undefined;
  replace?: boolean;
  mailboxIds?: string[] | undefined;
  /** Why it is set aside. With none, a file of its name is already there. */
  problem?: Problem | undefined;
  /** Set once it is stored without these pages. */
  unreadPages?: number[];
}

/** Uploads files one after another. One that needs a person is set aside in `notes`, and the rest go on. */
export function useUploads() {
  const t = useMessages();
  const queries = useQueryClient();
  const [underWay, setUnderWay] = useState(0);
  const [aside, setAside] = useState<Upload[]>([]);
  const [choosing, setChoosing] = useState<Upload>();
  const [unplaced, setUnplaced] = useState<File[]>([]);
  const { hasChoice } = useSharing();
  const dismiss = ({ file }: Upload) => setAside((all) => all.filter((one) => one.file.name !== file.name));

  async function send(upload: Upload) {
    const { file, encoding, replace, mailboxIds } = upload;
    const keep = (why: Partial<Upload>) => setAside((all) => [...all, { ...upload, problem: undefined, ...why }]);
    dismiss(upload);
    setUnderWay((count) => count + 1);
    await call(
      "uploadKnowledge",
      { name: file.name, type: file.type, encoding, replace, mailboxIds },
      { upload: file },
    ).then(
      ({ exists, unreadPages }) => {
        if (exists) keep({});
        else if (unreadPages.length > 0) keep({ unreadPages });
        else toast.success(t("uploaded", { name: file.name }));
      },
      (error) => keep({ problem: problemOf(error) }),
    );
    await queries.invalidateQueries();
    setUnderWay((count) => count - 1);
  }

  async function sendAll(files: File[], mailboxIds?: string[]) {
    setUnplaced([]);
    for (const file of files) await send({ file, mailboxIds });
  }

  function noteOn(upload: Upload) {
    const { file, problem, unreadPages } = upload;
    const actions = (
      <>
        {!problem && !unreadPages && (
          <Button size="sm" onClick={() => send({ ...upload, replace: true })}>
            {t("exists.replace")}
          </Button>
        )}
        {problem?.code === "document-encoding" && (
          <Button size="sm" onClick={() => setChoosing(upload)}>
            {t("chooseEncoding")}
          </Button>
        )}
        <IconButton size="sm" icon={X} label={t("dismiss")} onClick={() => dismiss(upload)} />
      </>
    );
    if (problem) return <ProblemNote key={file.name} problem={problem} actions={actions} />;
    if (unreadPages) {
      const values = { name: file.name, count: unreadPages.length, pages: unreadPages.join(", ") };
      return (
        <Note key={file.name} tone="warning" title={t("unread.title", values)} actions={actions}>
          {t("unread.help")}
        </Note>
      );
    }
    return (
      <Note key={file.name} tone="accent" title={t("exists.title", { name: file.name })} actions={actions}>
        {t("exists.help")}
      </Note>
    );
  }

  return {
    pending: underWay > 0,
    add: (files: File[]) => (hasChoice ? setUnplaced(files) : sendAll(files)),
    notes: (
      <>
        {aside.map(noteOn)}
        {unplaced[0] && (
          <MailboxesDialog
            name={unplaced.length > 1 ? t("files", { count: unplaced.length }) : unplaced[0].name}
            save={(mailboxIds) => sendAll(unplaced, mailboxIds)}
            close={() => setUnplaced([])}
          />
        )}
        {choosing && (
          <EncodingDialog
            file={choosing.file}
            onChoose={(encoding) => {
              setChoosing(undefined);
              if (encoding) send({ ...choosing, encoding });
            }}
          />
        )}
      </>
    ),
  };
}
