"use client";

import type { MailboxSettings } from "#core/mailboxes/schema.ts";
import { Field, Input, Select, Switch } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export interface SettingsFields<Key extends keyof MailboxSettings = keyof MailboxSettings> {
  settings: Pick<MailboxSettings, Key>;
  change(changes: Partial<Pick<MailboxSettings, Key>>): void;
}

export function SenderNameField({ settings, change }: SettingsFields<"senderName">) {
  const t = useMessages();
  return (
    <Field label={t("replies.senderName")} hint={t("replies.senderNameHint")}>
      <Input
        name="senderName"
        maxLength={300}
        value={settings.senderName}
        onChange={({ target }) => change({ senderName: target.value })}
      />
    </Field>
  );
}

export function BesideFields({ settings, change }: SettingsFields<"mirrorDrafts" | "whenSettled">) {
  const t = useMessages();
  return (
    <>
      <Field label={t("beside.settled")}>
        <Select
          value={settings.whenSettled}
          onChange={({ target }) => change({ whenSettled: target.value as MailboxSettings["whenSettled"] })}
        >
          {(["nothing", "mark-read", "archive"] as const).map((choice) => (
            <option key={choice} value={choice}>
              {t(`beside.${choice}`)}
            </option>
          ))}
        </Select>
      </Field>
      <Switch
        label={t("beside.mirror")}
        hint={t("beside.mirrorHint")}
        checked={settings.mirrorDrafts}
        onCheckedChange={(mirrorDrafts) => change({ mirrorDrafts })}
      />
    </>
  );
}
