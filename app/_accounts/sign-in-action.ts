import { callAuth } from "@/app/_client/call.ts";
import { useSubmission } from "@/app/_client/submission.ts";

interface Answer {
  /** The password was right, and a code must follow. */
  twoFactorRedirect?: boolean;
  totpURI?: string;
  backupCodes?: string[];
}

/** Like `useAction`, for the routes under /api/auth. */
export function useSignInAction() {
  return useSubmission(callAuth<Answer>);
}

/** Six digits come from the app, which shows them in two groups; anything else is a backup code. */
export function codeRequest(form: FormData): [path: string, body: object] {
  const code = String(form.get("code")).replace(/\s/g, "");
  return [/^\d{6}$/.test(code) ? "two-factor/verify-totp" : "two-factor/verify-backup-code", { code }];
}
