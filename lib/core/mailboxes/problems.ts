import type { ImapFlowError } from "imapflow";
import { isSortroomError, messageOf, type SortroomError, unavailable } from "#platform/base/errors.ts";
import { clip, fillIn, oneLine } from "#platform/base/text.ts";
import { providerAt } from "./providers.ts";
import type { Server } from "./schema.ts";

const WORDING = {
  "server-unknown": {
    message: "There is no IMAP server called {host}.",
    remedy: "Check the name against your provider's help pages, and that this computer is online.",
  },
  "server-unreachable": {
    message: "The IMAP server {host} does not answer on port {port}.",
    remedy: "Check the server's name, port and encryption. If they are right, it is down or a firewall is in the way.",
  },
  "server-encryption": {
    message: "The IMAP server {host} does not offer this encryption on port {port}.",
    remedy: "Use TLS on port 993, and STARTTLS on port 143.",
  },
  "server-certificate": {
    message: "The certificate of {host} cannot be trusted: {detail}",
    remedy:
      "Use the server name that your provider gives. For a certificate of your own, name it in NODE_EXTRA_CA_CERTS.",
  },
  "login-refused": {
    message: "The IMAP server {host} refused the user name or password.",
    remedy: "Enter them again. With two-step sign-in, most providers need a separate app password.",
  },
  "login-app-password": {
    message: "{provider} refused the password.",
    remedy: "Your usual password does not work here. Make an app password in your {provider} account and enter that.",
  },
  "login-needs-oauth": {
    message: "{provider} does not accept passwords from mail programs.",
    remedy: "Connect the mailbox by signing in with {provider}.",
  },
  "login-token-refused": {
    message: "The IMAP server {host} did not let this account into {user}.",
    remedy: "Sign in again with an account that may open it, and check that IMAP is switched on for the mailbox.",
  },
  "server-refused": {
    message: "The IMAP server {host} said: {detail}",
    remedy: "Try again later. If it goes on, show this to your mail provider.",
  },
};

/** The input of the connecting form that is at fault. */
const FIELDS: Partial<Record<keyof typeof WORDING, string>> = {
  "server-unknown": "imap.host",
  "server-certificate": "imap.host",
  "login-refused": "password",
  "login-app-password": "password",
};

const UNREACHABLE = /ECONN|ETIME|TIMEOUT|UNREACH|EPIPE|NoConnection|Closed/i;
const BAD_CERTIFICATE = /certificate|altnames/i;
const WRONG_ENCRYPTION = /wrong.version|STARTTLS|ERR_SSL|EPROTO\b|SSL routines/i;

/** Turns what imapflow threw into something that the mailbox's owner can act on. */
export function explain(error: unknown, server: Server, byToken = false): SortroomError {
  if (isSortroomError(error)) return error;
  const code = causeOf(error, server, byToken);
  const values: Record<string, string | number> = {
    host: server.host,
    port: server.port,
    user: server.user,
    provider: providerAt(server.host)?.name ?? server.host,
    // Node adds advice for programmers to a certificate's fault.
    detail: detailOf(error).replace(/; if the root CA.*/, ""),
  };
  const { message, remedy } = WORDING[code];
  return unavailable(code, fillIn(message, values), fillIn(remedy, values), {
    values,
    field: FIELDS[code],
    cause: error,
  });
}

function causeOf(error: unknown, server: Server, byToken: boolean): keyof typeof WORDING {
  const { code = "", authenticationFailed, responseStatus } = error as ImapFlowError;
  const text = `${code} ${messageOf(error)}`;
  if (isBusy(error)) return "server-refused";
  if (authenticationFailed && !UNREACHABLE.test(code)) {
    if (byToken) return "login-token-refused";
    const accepted = providerAt(server.host)?.password ?? "account";
    return ({ account: "login-refused", app: "login-app-password", none: "login-needs-oauth" } as const)[accepted];
  }
  if (responseStatus) return "server-refused";
  if (/ENOTFOUND|EAI_AGAIN/.test(text)) return "server-unknown";
  if (BAD_CERTIFICATE.test(text)) return "server-certificate";
  if (WRONG_ENCRYPTION.test(text)) return "server-encryption";
  return UNREACHABLE.test(text) ? "server-unreachable" : "server-refused";
}

export function detailOf(error: unknown): string {
  return clip(oneLine((error as ImapFlowError).responseText ?? messageOf(error)), 200);
}

/** Whether signing in is what failed, which trying again soon would only make worse. */
export function isLoginProblem({ code }: { code: string }): boolean {
  return code.startsWith("login-");
}

/** The server answered no, and the connection is still good. */
export function isRefusal(error: unknown): boolean {
  const { responseStatus, serverResponseCode } = error as ImapFlowError;
  return Boolean(responseStatus ?? serverResponseCode);
}

/** The server says that the fault is its own, or that we ask too much, and that it will pass. */
export function isBusy(error: unknown): boolean {
  const { code, serverResponseCode = "" } = error as ImapFlowError;
  return code === "ETHROTTLE" || ["UNAVAILABLE", "LIMIT", "THROTTLED", "INUSE"].includes(serverResponseCode);
}
