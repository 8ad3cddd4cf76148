import { useState } from "react";
import { LANGUAGES, LOCALES, type Locale } from "#platform/base/languages.ts";
import { type OutputOf, useAction, useOperation } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Checkbox, Field, FormDialog, Input, MailboxOptions, Options, Select } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export type Channel = OutputOf<"saveNoticeChannel">;

const FORMATS = Object.keys(useMessages.en.formats) as Channel["format"][];
const EVENTS = Object.keys(useMessages.en.events) as Channel["events"];

interface Props {
  channel?: Channel;
  /** A new channel starts as one that needs no mailbox, and tells of nothing else. */
  forOutages?: boolean;
  onClose(): void;
}

export function ChannelDialog({ channel, forOutages, onClose }: Props) {
  const t = useMessages();
  const locale = useLocale();
  const mailboxes = useOperation("listMailboxes", {}).data?.items.filter(({ sample }) => !sample) ?? [];
  const save = useAction("saveNoticeChannel", { inline: true });
  const [format, setFormat] = useState(channel?.format ?? (forOutages ? "ntfy" : "email"));
  const [mailboxId, setMailboxId] = useState(channel?.mailboxId ?? "");

  async function submit(form: FormData) {
    const saved = await save.run({
      id: channel?.id,
      format,
      target: String(form.get("target")),
      mailboxId: mailboxId || null,
      events: EVENTS.filter((event) => form.has(event)),
      language: form.get("language") as Locale,
      deadlineHours: Number(form.get("deadlineHours")),
      digestAt: String(form.get("digestAt")),
    });
    if (saved) onClose();
  }

  return (
    <FormDialog
      onOpenChange={onClose}
      title={channel ? t("editOne", { name: channel.label }) : t("add")}
      onSubmit={submit}
      action={t("save")}
      submission={save}
      cancel
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t("format")}>
          <Select value={format} onValue={(value) => setFormat(value as Channel["format"])}>
            <Options of={FORMATS} label={(name) => t(`formats.${name}`)} />
          </Select>
        </Field>
        <Field label={t("language")}>
          <Select name="language" defaultValue={channel?.language ?? locale}>
            <Options of={LOCALES} label={(one) => LANGUAGES[one]} />
          </Select>
        </Field>
        <Field label={t(`targets.${format}`)} hint={channel && t("keep")} className="sm:col-span-2">
          <Input
            name="target"
            type={format === "email" ? "email" : "url"}
            required={!channel}
            placeholder={channel?.label}
            autoComplete="off"
          />
        </Field>
        <Field label={t("mailbox")} className="sm:col-span-2">
          <Select value={mailboxId} onValue={setMailboxId}>
            <option value="">{t("everyMailbox")}</option>
            <MailboxOptions of={mailboxes} />
          </Select>
        </Field>
        <fieldset className="flex flex-col gap-2 sm:col-span-2">
          <legend className="mb-2 font-medium text-sm">{t("when")}</legend>
          {EVENTS.map((event) => (
            <Checkbox
              key={event}
              name={event}
              label={t(`events.${event}`)}
              defaultChecked={channel?.events.includes(event) ?? (!forOutages || event === "sync")}
            />
          ))}
        </fieldset>
        <Field label={t("deadline")}>
          <Input
            name="deadlineHours"
            type="number"
            min={1}
            max={100}
            required
            defaultValue={channel?.deadlineHours ?? 8}
          />
        </Field>
        <Field label={t("digestAt")}>
          <Input name="digestAt" type="time" required defaultValue={channel?.digestAt ?? "08:00"} />
        </Field>
      </div>
    </FormDialog>
  );
}
