import { messageOf, type Problem } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { UNKNOWN_REMEDY } from "./claim.ts";
import type { Outcome } from "./outcomes.ts";
import { saysQuotaIsSpent, spentQuota } from "./quota.ts";

interface SmtpError {
  code?: string;
  command?: string;
  responseCode?: number;
  response?: string;
}

/** `lasting` problems do not pass by waiting. */
export function connectionProblem(
  error: unknown,
  { host, port, auth }: { host: string; port: number; auth?: object },
): { lasting: boolean; problem: Problem } {
  const { code, responseCode = 0, response = "" } = error as SmtpError;
  const reason = reasonOf(error);
  const values = { host, port, reason };
  if (saysQuotaIsSpent(response)) return { lasting: false, problem: spentQuota(reason) };
  if (code === "EAUTH" && (responseCode < 400 || responseCode >= 500)) {
    if (auth && "accessToken" in auth) {
      const message = `${host} did not let this account send: ${reason}`;
      const remedy =
        "Sign in again. In Microsoft 365, an administrator must also switch on authenticated SMTP for the mailbox.";
      return { lasting: true, problem: { code: "smtp-token-refused", message, remedy, values } };
    }
    const remedy = "Check them in the mailbox's settings. With two-step sign-in, use an app password.";
    return {
      lasting: true,
      problem: {
        code: "smtp-sign-in",
        message: `The outgoing server ${host} refused the user name or password.`,
        remedy,
        values,
      },
    };
  }
  const passing = (code: string, message: string, remedy: string) => ({
    lasting: false,
    problem: { code, message, remedy, values },
  });
  if (code === "EDNS")
    return passing("smtp-unknown-host", `No server is called ${host}.`, "Check the spelling of the outgoing server.");
  if (/certificate/i.test(reason)) {
    return passing(
      "smtp-certificate",
      `The certificate of ${host} cannot be trusted: ${reason}.`,
      "Use the server name that your provider gives.",
    );
  }
  if (code === "ETLS" || /ssl|tls|greeting/i.test(reason)) {
    return passing(
      "smtp-encryption",
      `${host} does not speak this kind of encryption on port ${port}.`,
      "Use TLS on port 465, or STARTTLS on port 587.",
    );
  }
  return passing(
    "smtp-unreachable",
    `${host} cannot be reached on port ${port}: ${reason}.`,
    "Check the server and port, and that a firewall does not block them.",
  );
}

/** A sign-in is required; Exchange's missing Send As; Postfix's sender that the login does not own. */
const NOT_THIS_ACCOUNT = /^530|^5.*(SendAsDenied|\b5\.7\.60\b|Sender address rejected: not (owned|logged))/is;

/** Signing in works, so only a mail that is accepted shows that this is over. */
export function isAccountRefused(problem: Problem | undefined): boolean {
  return problem?.code === "send-not-allowed";
}

export function failedOutcome(error: unknown, dataBegan: boolean): Outcome {
  const { responseCode = 0, code, command, response = "" } = error as SmtpError;
  const reason = reasonOf(error);
  const values = { reason };
  // A server that says goodbye as it drops the line has not answered for the message.
  const answered = responseCode >= 400 && command !== "CONN";
  if (dataBegan && !answered) {
    const message = "The connection broke after the mail was handed over, so it may or may not have gone.";
    return { status: "unknown", problem: { code: "send-unclear", message, remedy: UNKNOWN_REMEDY } };
  }
  if (saysQuotaIsSpent(response)) return { status: "retry", problem: spentQuota(reason) };
  if (NOT_THIS_ACCOUNT.test(response)) {
    const message = `The server does not let this account send from this address: ${reason}`;
    const remedy = "Check the outgoing server's user name, and that it may send as this mailbox. Then try again.";
    return { status: "failed", problem: { code: "send-not-allowed", message, remedy, values } };
  }
  if (answered ? responseCode >= 500 : code === "EMESSAGE" || code === "EENVELOPE") {
    return {
      status: "failed",
      problem: {
        code: "send-refused",
        message: `The server refused the mail: ${reason}`,
        remedy: "Edit it, try again, or discard it.",
        values,
      },
    };
  }
  return {
    status: "retry",
    problem: {
      code: "send-delayed",
      message: `The server did not take the mail: ${reason}`,
      remedy: "Sortroom keeps trying for over an hour; after that, try again yourself.",
      values,
    },
  };
}

export function needsUtf8(address: string): Outcome {
  const problem = {
    code: "send-needs-utf8",
    message: `The outgoing server cannot take ${address}, since it does not support accents before the @ (SMTPUTF8).`,
    remedy: "Use another address, or answer from a mailbox whose server supports them.",
    values: { address },
  };
  return { status: "failed", problem };
}

export function partlyRefused(rejected: string[]): Problem | undefined {
  if (rejected.length === 0) return undefined;
  const recipients = rejected.join(", ");
  return {
    code: "send-partly-refused",
    message: `The mail went out, but the server refused ${recipients}.`,
    remedy: "Check the address, and write to them separately.",
    values: { recipients },
  };
}

function reasonOf(error: unknown): string {
  return clip(oneLine((error as SmtpError).response ?? messageOf(error)), 300);
}
