import { Eye, EyeOff, KeyRound } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { PASSWORD_LENGTH } from "#features/accounts/passwords.ts";
import type { Entrance } from "#server/http/page-core.ts";
import { buttonClass, Field, IconButton, Input } from "@/app/_ui/index.ts";
import { useAccountMessages } from "./messages.ts";

/** `choosing` is for a password that is being set. It can be shown, so it need not be typed twice. */
export function PasswordField({
  label,
  choosing,
  ...input
}: ComponentProps<"input"> & { label: string; choosing?: boolean }) {
  const t = useAccountMessages();
  const [shown, setShown] = useState(false);
  return (
    <Field label={label} hint={choosing && t("passwordHint", { least: String(PASSWORD_LENGTH.least) })}>
      <div className="relative">
        <Input
          name="password"
          type={shown ? "text" : "password"}
          autoComplete={choosing ? "new-password" : "current-password"}
          minLength={choosing ? PASSWORD_LENGTH.least : undefined}
          required
          className="pr-10"
          {...input}
        />
        <IconButton
          icon={shown ? EyeOff : Eye}
          size="sm"
          label={t("showPassword")}
          aria-pressed={shown}
          onClick={() => setShown(!shown)}
          className="absolute top-0.5 right-0.5"
        />
      </div>
    </Field>
  );
}

/** The link starts at the address to which the provider returns, so that the cookie set on the way is found again. */
export function ProviderButton({ entrance: { url, provider }, next }: { entrance: Entrance; next: string }) {
  const t = useAccountMessages();
  if (!provider) return null;
  return (
    <>
      <a href={`${url}/api/auth/oidc?${new URLSearchParams({ next })}`} className={buttonClass({ size: "lg" })}>
        <KeyRound aria-hidden className="size-4" />
        {t("continueWith", { provider })}
      </a>
      <p className="flex items-center gap-3 text-muted text-xs before:grow before:border-t after:grow after:border-t">
        {t("or")}
      </p>
    </>
  );
}
