import { tooManyAttempts } from "#features/accounts/attempts.ts";
import { PASSWORD_LENGTH } from "#features/accounts/passwords.ts";
import { invalid, SortroomError, unauthenticated } from "#platform/base/errors.ts";

const BAD_PASSWORD_LENGTH = {
  code: "password-length",
  message: `A password needs ${PASSWORD_LENGTH.least} to ${PASSWORD_LENGTH.most} characters.`,
  remedy: "A few unrelated words make a good one.",
  values: PASSWORD_LENGTH,
  field: "newPassword",
};

export const CODE_USED = {
  code: "code-used",
  message: "That code has already been used.",
  remedy: "Wait until your app shows the next one.",
  field: "code",
};

/** Says Better Auth's refusal in our words. */
export function signInError(path: string, code: unknown, status: number): Error {
  switch (code) {
    case "INVALID_EMAIL":
    case "INVALID_EMAIL_OR_PASSWORD":
      return unauthenticated("wrong-sign-in", "The address or the password is wrong.", "Check both and try again.");
    case "INVALID_PASSWORD":
      return invalid("wrong-password", "That is not your current password.", "Type it again.", {
        field: path === "/change-password" ? "currentPassword" : "password",
      });
    case "INVALID_CODE":
    case "INVALID_BACKUP_CODE":
      return invalid(
        "wrong-code",
        "The code is wrong or has expired.",
        "Enter the one that your app shows now, or a backup code that you have not used.",
        { field: "code" },
      );
    case "PASSWORD_TOO_SHORT":
    case "PASSWORD_TOO_LONG":
      return new SortroomError("invalid", BAD_PASSWORD_LENGTH);
    case "ACCOUNT_TEMPORARILY_LOCKED":
      return tooManyAttempts();
    case "INVALID_TWO_FACTOR_COOKIE":
    case "TOO_MANY_ATTEMPTS_REQUEST_NEW_CODE":
    case "UNAUTHORIZED":
      return unauthenticated("sign-in-ended", "This sign-in has ended.", "Sign in again.");
    default:
      if (status >= 500) return new Error(`Better Auth answered ${status}`);
      return invalid(
        "sign-in-request-refused",
        `The request was refused (${code ?? status}).`,
        "Reload the page and try again.",
        { values: { reason: String(code ?? status) } },
      );
  }
}

/** A second factor is encrypted, so it cannot be read after a restore without the secret. */
export function codeUnchecked(cause: unknown): SortroomError {
  const problem = {
    code: "code-unchecked",
    message: "The code could not be checked, most likely because SORTROOM_SECRET has changed.",
    remedy: "Put the earlier secret back, or run `sortroom recover ADDRESS --two-factor`.",
  };
  return new SortroomError("unavailable", problem, { cause });
}
