import { CopyText, Field, Input } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export const OAUTH_NAMES = { google: "Google", microsoft: "Microsoft" };

interface Props {
  provider: keyof typeof OAUTH_NAMES;
  redirectUri: string;
  stored: { clientId: string; tenant: string } | null;
}

export function OAuthFields({ provider, redirectUri, stored }: Props) {
  const t = useMessages();
  return (
    <>
      <div className="flex flex-col gap-2">
        <p className="text-muted text-sm">{t(`oauth.${provider}`)}</p>
        <CopyText text={redirectUri} />
      </div>
      <Field label={t("oauth.clientId")}>
        <Input name="clientId" required autoComplete="off" spellCheck={false} defaultValue={stored?.clientId} />
      </Field>
      <Field label={t("oauth.clientSecret")} hint={t(stored ? "oauth.secretKept" : "passwordHint")}>
        <Input name="clientSecret" type="password" required={!stored} autoComplete="new-password" />
      </Field>
      {provider === "microsoft" && (
        <Field label={t("oauth.tenant")} hint={t("oauth.tenantHint")}>
          <Input name="tenant" autoComplete="off" spellCheck={false} defaultValue={stored?.tenant} />
        </Field>
      )}
    </>
  );
}
