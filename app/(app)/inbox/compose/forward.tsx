"use client";

import { useState } from "react";
import { flushSync } from "react-dom";
import { useAction } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Checkbox, Field, FormDialog, Select } from "@/app/_ui/index.ts";
import type { DialogProps } from "../actions/dialogs.tsx";
import { useMessages } from "./messages.ts";
import { oneAddressIn, Recipient } from "./recipient.tsx";

export function Forward({ view, actions: { closeDialog, focusText } }: DialogProps) {
  const t = useMessages();
  const format = useFormat();
  const forward = useAction("forwardMail", { inline: true });
  const { id, address, messages: mails, latestMessageId } = view.conversation;
  const [chosen, choose] = useState(latestMessageId);
  const mail = mails.find((one) => one.id === chosen) ?? mails.at(-1);
  const files = (mail?.attachments ?? []).map((file, position) => ({ ...file, position }));

  function submit(form: FormData) {
    const kept = form.getAll("files").map(Number);
    const leaveOut = files.flatMap(({ position }) => (kept.includes(position) ? [] : position));
    const input = { id, messageId: mail?.id, to: oneAddressIn(form.get("to")), leaveOut, unfinished: true };
    let begun: unknown;
    // The dialog holds the keys until the forward is there to take them.
    void view
      .follow(async () => {
        begun = await forward.run(input);
      })
      .then(() => {
        if (!begun) return;
        flushSync(closeDialog);
        focusText();
      });
  }
  return (
    <FormDialog
      size="sm"
      title={t("forward")}
      description={address && t("forwardHint", { address })}
      action={t("continue")}
      submission={{ pending: view.busy, problem: forward.problem }}
      onOpenChange={closeDialog}
      onSubmit={submit}
    >
      <Recipient />
      {mails.length > 1 && (
        <Field label={t("which")}>
          <Select value={mail?.id} onValue={choose}>
            {mails.map((one) => (
              <option key={one.id} value={one.id}>
                {[format.when(one.receivedAt), one.from?.address, one.newText.slice(0, 40)].join(" · ")}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {files.length > 0 && (
        <fieldset key={mail?.id} className="wrap-anywhere flex min-w-0 flex-col gap-2">
          <legend className="mb-1.5 font-medium text-sm">{t("files")}</legend>
          {files.map(({ name, size, position }) => (
            <Checkbox
              key={position}
              name="files"
              value={position}
              defaultChecked
              label={name}
              hint={format.bytes(size)}
            />
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}
