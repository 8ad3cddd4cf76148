"use client";

import { SquarePen } from "lucide-react";
import { useState } from "react";
import { useAction, useCommands, useViewer } from "@/app/_client/index.ts";
import { Field, FormDialog, IconButton, Input, MailboxOptions, Select } from "@/app/_ui/index.ts";
import { KEYS } from "../../_shell/shortcuts.tsx";
import { useStatus } from "../../_shell/views.ts";
import type { Go } from "../address.ts";
import type { Conversation } from "../conversation.ts";
import { rememberWayBack } from "./begun-from.ts";
import { useMessages } from "./messages.ts";
import { oneAddressIn, Recipient } from "./recipient.tsx";

export function NewMailButton({ go, mailboxId }: { go: Go; mailboxId?: string }) {
  const label = useMessages()("newMail");
  const [open, setOpen] = useState(false);
  const { mailboxes } = useStatus();
  const offered = useViewer().can("approve") && Boolean(mailboxes?.length);
  const run = () => setOpen(true);
  useCommands(offered ? [{ label, icon: SquarePen, shortcut: KEYS.newMail, run }] : []);
  if (!offered) return null;
  return (
    <>
      <IconButton icon={SquarePen} label={label} onClick={run} />
      {open && <NewMail go={go} mailboxId={mailboxId} onClose={() => setOpen(false)} />}
    </>
  );
}

interface NewMailProps {
  go: Go;
  mailboxId?: string;
  about?: Conversation;
  onClose(): void;
}

/** Asks only for the envelope. The mail is then written like any reply, in its own conversation. */
export function NewMail({ go, about, mailboxId = about?.mailboxId, onClose }: NewMailProps) {
  const t = useMessages();
  const start = useAction("startConversation", { inline: true });
  const mailboxes = (useStatus().mailboxes ?? []).toSorted((a, b) => Number(a.sample) - Number(b.sample));
  const first = mailboxId ?? mailboxes[0]?.id;
  async function submit(form: FormData) {
    const begun = await start.run({
      mailboxId: String(form.get("mailboxId") ?? first),
      to: oneAddressIn(form.get("to")),
      subject: String(form.get("subject")),
      text: "",
      about: about?.id,
      unfinished: true,
    });
    if (!begun) return;
    onClose();
    rememberWayBack(begun.id);
    go({ place: begun.place, conversation: begun.id }, "push");
  }
  return (
    <FormDialog
      size="sm"
      title={t("newMail")}
      description={about && t("aboutHint", { address: about.address })}
      action={t("continue")}
      submission={start}
      onOpenChange={onClose}
      onSubmit={submit}
    >
      <Recipient />
      <Field label={t("subject")}>
        <Input name="subject" required maxLength={500} autoComplete="off" />
      </Field>
      {mailboxes.length > 1 && (
        <Field label={t("from")}>
          <Select name="mailboxId" defaultValue={first}>
            <MailboxOptions of={mailboxes} />
          </Select>
        </Field>
      )}
    </FormDialog>
  );
}
