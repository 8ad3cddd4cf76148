"use client";

import { useState } from "react";
import type { Entrance } from "#server/http/page-core.ts";
import { PasswordField, ProviderButton } from "@/app/_accounts/fields.tsx";
import { codeRequest, useSignInAction } from "@/app/_accounts/sign-in-action.ts";
import {
  Button,
  Card,
  CopyText,
  Field,
  Input,
  Note,
  PageHeader,
  ProblemNote,
  Standalone,
  submitsTo,
} from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

const PROVIDER_ERRORS = ["signup_disabled", "address_unverified", "provider_unreachable"] as const;

export function SignIn({
  entrance,
  next,
  providerError,
}: {
  entrance: Entrance;
  next: string;
  providerError?: string;
}) {
  const t = useMessages();
  const { run, pending, problem } = useSignInAction();
  const [passwordAccepted, setPasswordAccepted] = useState(false);
  const [leaving, setLeaving] = useState(false);
  const needsCode = passwordAccepted && problem?.code !== "sign-in-ended";

  async function submit(form: FormData) {
    setPasswordAccepted(needsCode);
    const answer = await (needsCode ? run(...codeRequest(form)) : run("sign-in/email", Object.fromEntries(form)));
    if (answer?.twoFactorRedirect) setPasswordAccepted(true);
    else if (answer) {
      setLeaving(true);
      location.replace(next);
    }
  }

  return (
    <Standalone className="max-w-sm">
      <PageHeader title={t(needsCode ? "codeTitle" : "title")} description={needsCode && t("codeHelp")} />
      <Card>
        <form {...submitsTo(submit)} className="flex flex-col gap-4">
          {providerError && !problem && (
            <Note tone="danger">
              {t(`provider.${PROVIDER_ERRORS.find((known) => known === providerError) ?? "other"}`)}
            </Note>
          )}
          {needsCode ? (
            <Field label={t("code")}>
              <Input name="code" autoComplete="one-time-code" autoCapitalize="none" autoFocus required />
            </Field>
          ) : (
            <>
              <ProviderButton entrance={entrance} next={next} />
              <Field label={t("email")}>
                <Input name="email" type="email" autoComplete="username" autoFocus required />
              </Field>
              <PasswordField label={t("password")} />
            </>
          )}
          <ProblemNote problem={problem} />
          <Button type="submit" variant="primary" size="lg" pending={pending || leaving}>
            {t("title")}
          </Button>
        </form>
      </Card>
      <details className="text-muted text-sm">
        <summary className="w-fit cursor-pointer rounded hover:text-ink">{t("lockedOut")}</summary>
        <p className="my-2">{t("lockedOutHelp")}</p>
        <CopyText text={t(needsCode ? "commandWithCode" : "command")} />
      </details>
      <p className="border-t pt-4 text-muted text-xs">
        {t.rich("agents", {
          mcp: (path) => <code>{path}</code>,
          llms: (path) => (
            <a href="/llms.txt" className="link">
              {path}
            </a>
          ),
        })}
      </p>
    </Standalone>
  );
}
