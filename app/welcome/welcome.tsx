"use client";

import { useState } from "react";
import type { Invitation } from "#features/accounts/schema.ts";
import type { Entrance } from "#server/http/page-core.ts";
import { PasswordField, ProviderButton } from "@/app/_accounts/fields.tsx";
import { useAccountMessages } from "@/app/_accounts/messages.ts";
import { useSignInAction } from "@/app/_accounts/sign-in-action.ts";
import {
  Button,
  Card,
  Field,
  Input,
  LinkButton,
  PageHeader,
  ProblemNote,
  Standalone,
  submitsTo,
} from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

type Props = Pick<Invitation, "purpose" | "email" | "role"> & { token: string; entrance: Entrance };

export function Welcome({ token, entrance, purpose, email, role }: Props) {
  const t = useMessages();
  const common = useAccountMessages();
  const { run, pending, problem } = useSignInAction();
  const [leaving, setLeaving] = useState(false);
  const recovering = purpose === "recover";

  async function submit(form: FormData) {
    if (!(await run("join", { ...Object.fromEntries(form), token }))) return;
    setLeaving(true);
    location.replace(purpose === "first" ? "/setup" : "/");
  }

  return (
    <Standalone className="max-w-sm">
      <PageHeader title={t(`${purpose}.title`)} description={t(`${purpose}.help`, { role: common(`role.${role}`) })} />
      <Card>
        <form {...submitsTo(submit)} className="flex flex-col gap-4">
          {purpose === "join" && <ProviderButton entrance={entrance} next="/" />}
          {!recovering && (
            <Field label={common("name")}>
              <Input name="name" autoComplete="name" maxLength={100} autoFocus required />
            </Field>
          )}
          <Field label={t("email")}>
            <Input
              name="email"
              type="email"
              autoComplete="username"
              defaultValue={email ?? ""}
              readOnly={email !== null}
              required
              className="read-only:bg-sunken read-only:text-muted"
            />
          </Field>
          <PasswordField label={common(recovering ? "newPassword" : "password")} choosing autoFocus={recovering} />
          <ProblemNote problem={problem} />
          <Button type="submit" variant="primary" size="lg" pending={pending || leaving}>
            {t(recovering ? "setPassword" : "create")}
          </Button>
        </form>
      </Card>
    </Standalone>
  );
}

export function NoLink({ hasUsers }: { hasUsers: boolean }) {
  const t = useMessages();
  return (
    <Standalone className="max-w-sm">
      <PageHeader
        title={t(hasUsers ? "spent.title" : "first.title")}
        description={t(hasUsers ? "spent.help" : "findLink")}
      />
      {hasUsers && (
        <LinkButton href="/sign-in" variant="primary" size="lg">
          {t("signIn")}
        </LinkButton>
      )}
    </Standalone>
  );
}
