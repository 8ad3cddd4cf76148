"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { PasswordField } from "@/app/_accounts/fields.tsx";
import { useAccountMessages } from "@/app/_accounts/messages.ts";
import { useSignInAction } from "@/app/_accounts/sign-in-action.ts";
import { useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import {
  Button,
  Card,
  Field,
  FormDialog,
  Input,
  Loading,
  Note,
  PageHeader,
  submitsTo,
  toast,
} from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { Signature } from "./signature.tsx";
import { Tokens } from "./tokens.tsx";
import { TwoFactor } from "./two-factor.tsx";

export function AccountScreen() {
  const t = useMessages();
  const common = useAccountMessages();
  const { email, role, can } = useViewer();
  const { data: account, problem, refetch } = useOperation("myAccount", {});
  const [changing, setChanging] = useState(false);
  return (
    <>
      <PageHeader title={t("title")} description={`${email} · ${common(`role.${role}`)}`} />
      <Profile />
      {can("approve") && <Signature />}
      {!account && <Loading problem={problem} />}
      {account?.hasPassword === false && <Note>{t("noPassword")}</Note>}
      {account?.hasPassword && (
        <>
          <Card
            title={t("password")}
            description={t("passwordHelp")}
            actions={<Button onClick={() => setChanging(true)}>{t("changePassword")}</Button>}
          />
          <TwoFactor on={account.twoFactor} onChange={refetch} />
        </>
      )}
      {account && <Tokens tokens={account.tokens} />}
      {changing && <PasswordDialog close={() => setChanging(false)} />}
    </>
  );
}

function Profile() {
  const t = useMessages();
  const common = useAccountMessages();
  const viewer = useViewer();
  const router = useRouter();
  const rename = useAction("renameMe");
  const [name, setName] = useState(viewer.name);
  async function save() {
    if (!(await rename.run({ name }))) return;
    toast.success(t("renamed"));
    router.refresh();
  }
  return (
    <Card title={t("profile")} description={t("profileHelp")}>
      <form {...submitsTo(save)} className="flex items-start gap-2">
        <Field label={common("name")} className="max-w-xs grow">
          <Input name="name" autoComplete="name" maxLength={100} required value={name} onValue={setName} />
        </Field>
        <Button type="submit" className="mt-6.5" pending={rename.pending} disabled={name.trim() === viewer.name}>
          {t("save")}
        </Button>
      </form>
    </Card>
  );
}

function PasswordDialog({ close }: { close(): void }) {
  const t = useMessages();
  const common = useAccountMessages();
  const change = useSignInAction();
  async function submit(form: FormData) {
    if (!(await change.run("change-password", Object.fromEntries(form)))) return;
    toast.success(t("passwordChanged"));
    close();
  }
  return (
    <FormDialog
      size="sm"
      onOpenChange={close}
      title={t("changePassword")}
      onSubmit={submit}
      action={t("save")}
      submission={change}
    >
      <PasswordField name="currentPassword" label={t("currentPassword")} />
      <PasswordField name="newPassword" label={common("newPassword")} choosing />
    </FormDialog>
  );
}
