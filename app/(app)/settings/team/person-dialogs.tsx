import { CopyDialog } from "@/app/_accounts/copy-dialog.tsx";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { CancelOr, Checkbox, ConfirmDialog, Dialog, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export interface PersonProps {
  person: OutputOf<"listAccounts">["people"][number];
  close(): void;
}

export function LinkDialog({
  link,
  expiresAt,
  email,
  close,
}: {
  link: string;
  expiresAt: number;
  email: string;
  close(): void;
}) {
  const t = useMessages();
  const until = useFormat().dateTime(expiresAt);
  return (
    <CopyDialog title={t("linkTitle", { email })} description={t("linkHelp", { until })} text={link} close={close} />
  );
}

export function RecoverDialog({ person, close }: PersonProps) {
  const t = useMessages();
  const recover = useAction("recoverAccount");
  if (recover.data) return <LinkDialog {...recover.data} email={person.email} close={close} />;
  return (
    <Dialog
      size="sm"
      onOpenChange={close}
      title={t("recoverTitle", { name: person.name })}
      description={t("recoverHelp")}
      onSubmit={(form) => recover.run({ id: person.id, twoFactor: form.has("twoFactor") })}
      footer={<CancelOr action={t("makeLink")} pending={recover.pending} />}
    >
      {person.twoFactorEnabled && (
        <Checkbox name="twoFactor" label={t("dropTwoFactor")} hint={t("dropTwoFactorHint")} />
      )}
    </Dialog>
  );
}

export function RemoveDialog({ person, close }: PersonProps) {
  const t = useMessages();
  const remove = useAction("removeAccount", { inline: true });
  return (
    <ConfirmDialog
      onOpenChange={close}
      title={t("removeTitle", { name: person.name })}
      description={t("removeHelp")}
      action={t("remove")}
      pending={remove.pending}
      onConfirm={async () => (await remove.run({ id: person.id })) && close()}
    >
      {remove.problem && <ProblemNote problem={remove.problem} />}
    </ConfirmDialog>
  );
}
