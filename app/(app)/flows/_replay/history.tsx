import { useState } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { MailboxOptions, Note, Select } from "@/app/_ui/index.ts";
import { ImportForm } from "../../history/import-form.tsx";
import { useEditor } from "../_editor/editor-state.tsx";
import { PanelSection } from "../_editor/panel.tsx";
import { useMessages } from "./messages.ts";

/** Brings in older mail to replay, without leaving the editor. */
export function HistoryImport() {
  const t = useMessages();
  const { info } = useEditor();
  const all = useOperation("listMailboxes", {}).data?.items;
  const [chosen, choose] = useState<string>();

  const mailboxes = all?.filter(({ flowId }) => info.mailboxes.length === 0 || flowId === info.id);
  const mailbox = mailboxes?.find(({ id }) => id === chosen) ?? mailboxes?.[0];
  if (!mailboxes) return null;
  if (!mailbox) return <Note>{t("history.noMailbox")}</Note>;
  return (
    <PanelSection title={t("history.title")}>
      <p className="-mt-1 text-muted text-sm">{t("history.about")}</p>
      {mailboxes.length !== 1 && (
        <Select aria-label={t("mailbox")} value={mailbox.id} onValue={choose}>
          <MailboxOptions of={mailboxes} />
        </Select>
      )}
      <ImportForm mailbox={mailbox} />
    </PanelSection>
  );
}
