import { useState } from "react";
import type { Access } from "#features/accounts/team.ts";
import { useAccountMessages } from "@/app/_accounts/messages.ts";
import { type OutputOf, useAction, useViewer } from "@/app/_client/index.ts";
import { Checkbox, Field, FormDialog, Input, Switch, toggled } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { LinkDialog, type PersonProps } from "./person-dialogs.tsx";

const ROLES = ["viewer", "approver", "editor", "administrator"] as const;
type Mailboxes = OutputOf<"listAccounts">["mailboxes"];

export function InviteDialog({ mailboxes, close }: { mailboxes: Mailboxes; close(): void }) {
  const t = useMessages();
  const invite = useAction("invitePerson", { inline: true });
  const [email, setEmail] = useState("");
  const [access, setAccess] = useState<Access>({ role: "approver", mailboxIds: null });
  if (invite.data) return <LinkDialog {...invite.data} email={email} close={close} />;
  return (
    <FormDialog
      onOpenChange={close}
      title={t("invite")}
      description={t("inviteHelp")}
      onSubmit={() => invite.run({ email, ...access })}
      action={t("makeLink")}
      cancel
      submission={invite}
    >
      <Field label={t("email")}>
        <Input name="email" type="email" autoComplete="off" required value={email} onValue={setEmail} />
      </Field>
      <AccessFields access={access} onChange={setAccess} mailboxes={mailboxes} />
    </FormDialog>
  );
}

export function AccessDialog({ person, mailboxes, close }: PersonProps & { mailboxes: Mailboxes }) {
  const t = useMessages();
  const viewer = useViewer();
  const save = useAction("setAccess", { inline: true });
  const [access, setAccess] = useState<Access>({
    role: person.role,
    mailboxIds: person.mailboxIds?.filter((id) => mailboxes.some((mailbox) => mailbox.id === id)) ?? null,
  });
  async function submit() {
    if (!(await save.run({ id: person.id, ...access }))) return;
    if (person.id === viewer.id && access.role !== viewer.role) location.assign("/");
    close();
  }
  return (
    <FormDialog
      onOpenChange={close}
      title={t("accessOf", { name: person.name })}
      onSubmit={submit}
      action={t("save")}
      cancel
      submission={save}
    >
      <AccessFields access={access} onChange={setAccess} mailboxes={mailboxes} />
    </FormDialog>
  );
}

function AccessFields({
  access,
  onChange,
  mailboxes,
}: {
  access: Access;
  onChange(access: Access): void;
  mailboxes: Mailboxes;
}) {
  const t = useMessages();
  const common = useAccountMessages();
  const chosen = access.role === "administrator" ? null : access.mailboxIds;
  const choose = (mailboxIds: string[] | null) => onChange({ ...access, mailboxIds });
  return (
    <>
      <fieldset>
        <legend className="mb-1.5 font-medium text-sm">{t("role")}</legend>
        <div className="grid gap-2 sm:grid-cols-2">
          {ROLES.map((role) => (
            <label
              key={role}
              className="flex cursor-pointer gap-2.5 rounded-lg border p-3 has-checked:border-accent has-checked:bg-accent-soft"
            >
              <input
                type="radio"
                name="role"
                checked={access.role === role}
                onChange={() => onChange({ ...access, role })}
                className="mt-0.5 size-4 shrink-0"
              />
              <span>
                <span className="block font-medium text-sm">{common(`role.${role}`)}</span>
                <span className="block text-muted text-xs">{t(`may.${role}`)}</span>
              </span>
            </label>
          ))}
        </div>
      </fieldset>
      <Switch
        label={t("allMailboxes")}
        hint={t("allMailboxesHint")}
        checked={!chosen}
        disabled={access.role === "administrator"}
        onCheckedChange={(all) => choose(all ? null : [])}
      />
      {chosen &&
        mailboxes.map(({ id, address }) => (
          <Checkbox
            key={id}
            label={address}
            checked={chosen.includes(id)}
            onChange={() => choose(toggled(chosen, id))}
          />
        ))}
    </>
  );
}
