import type { MailboxSettings } from "#core/mailboxes/schema.ts";
import { Field, Input, Options, Select, Switch } from "@/app/_ui/index.ts";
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
        onValue={(senderName) => change({ senderName })}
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
          onValue={(value) => change({ whenSettled: value as MailboxSettings["whenSettled"] })}
        >
          <Options of={["nothing", "mark-read", "archive"] as const} label={(choice) => t(`beside.${choice}`)} />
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
