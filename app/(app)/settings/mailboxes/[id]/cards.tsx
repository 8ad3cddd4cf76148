import { type OutputOf, useOperation } from "@/app/_client/index.ts";
import { Card, Field, Input, Options, Select, Switch } from "@/app/_ui/index.ts";
import { useMessages } from "../messages.ts";
import { BesideFields, type SettingsFields } from "../shared-fields.tsx";
import { SharedMailboxNote } from "../shared-mailbox-note.tsx";

type Props = SettingsFields & { mailbox: OutputOf<"getMailbox"> };

const FOLDERS = [
  ["sent", "sent"],
  ["drafts", "drafts"],
  ["archive", "archiveFolder"],
] as const;

export function BesideCard({ settings, change, mailbox: { id, address, account, problem } }: Props) {
  const t = useMessages();
  const { data: found } = useOperation("listMailboxFolders", { id }, { enabled: account !== null && !problem });
  const filer = account?.provider?.filesSent ? account.provider.name : undefined;
  return (
    <Card title={t("beside.title")}>
      <div className="flex flex-col gap-4">
        <BesideFields settings={settings} change={change} />
        <Switch
          label={t("beside.fileSent")}
          hint={filer ? t("beside.providerFiles", { provider: filer }) : t("beside.fileSentHint")}
          checked={settings.fileSent}
          onCheckedChange={(fileSent) => change({ fileSent })}
        />
        {account?.provider?.id === "microsoft" && <SharedMailboxNote address={address} />}
        <div className="grid gap-3 lg:grid-cols-3">
          {FOLDERS.map(([role, label]) => (
            <Field key={role} label={t(`beside.${label}`)}>
              <Select
                name={`folders.${role}`}
                value={settings.folders[role]}
                onValue={(value) => change({ folders: { ...settings.folders, [role]: value } })}
              >
                <option value="">
                  {found?.[role] ? t("beside.found", { folder: found[role] }) : t("beside.automatic")}
                </option>
                <Options
                  of={[...new Set([...(found?.all ?? []), settings.folders[role]])].filter(
                    (path) => path && path !== "INBOX",
                  )}
                />
              </Select>
            </Field>
          ))}
        </div>
      </div>
    </Card>
  );
}

const RATES = [
  ["sendsPerMinute", "perMinute"],
  ["sendsPerHour", "perHour"],
  ["sendsPerDay", "perDay"],
] as const;

export function LimitsCard({ settings, change, mailbox: { account, fixedAutoSendsPerHour: fixed } }: Props) {
  const t = useMessages();
  const count = { type: "number", min: 0, max: 1_000_000, required: true };
  const shown = (value: number) => (Number.isNaN(value) ? "" : value);
  return (
    <Card title={t("limits.title")} description={t("limits.description")}>
      <div className="grid gap-3 lg:grid-cols-3">
        <Field label={t("limits.perHour")} hint={fixed !== null && t("limits.fixed")}>
          <Input
            {...count}
            name="autoSendsPerHour"
            disabled={fixed !== null}
            value={fixed ?? shown(settings.autoSendsPerHour)}
            onChange={({ target }) => change({ autoSendsPerHour: target.valueAsNumber })}
          />
        </Field>
        <Field label={t("limits.perAddress")}>
          <Input
            {...count}
            name="autoSendsPerAddress"
            value={shown(settings.autoSendsPerAddress)}
            onChange={({ target }) => change({ autoSendsPerAddress: target.valueAsNumber })}
          />
        </Field>
        {RATES.map(([name, span]) => (
          <Field
            key={name}
            label={t(`limits.${name}`)}
            hint={span !== "perMinute" && account?.limits.counts === "recipients" && t("limits.recipients")}
            className={span === "perMinute" ? "lg:col-start-1" : undefined}
          >
            <Input
              {...count}
              name={name}
              min={1}
              required={false}
              placeholder={String(account?.limits[span] ?? t("limits.none"))}
              value={settings[name] ?? ""}
              onChange={({ target }) => change({ [name]: target.value ? target.valueAsNumber : null })}
            />
          </Field>
        ))}
      </div>
    </Card>
  );
}
