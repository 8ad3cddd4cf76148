import { and, eq, sql } from "drizzle-orm";
import type { SmtpAccount } from "#core/outbox/smtp.ts";
import { invalid, unavailable } from "#platform/base/errors.ts";
import { prepared } from "#platform/db/query.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { refreshTokens, type Tokens } from "./oauth.ts";
import { providerAt, securityOf } from "./providers.ts";
import { type Login, type Mailbox, type MailboxSettings, mailboxAccounts, type Server } from "./schema.ts";
import { providerLimits } from "./sending-limits.ts";

const accountOf = prepared((db) =>
  db
    .select()
    .from(mailboxAccounts)
    .where(eq(mailboxAccounts.mailboxId, sql.placeholder("mailboxId"))),
);

export interface Account {
  imap: Server;
  smtp: Server;
  login: Login;
}

/** A server, with what opens it right now. */
export interface Access extends Server {
  secret: { password: string } | { accessToken: string };
}

export async function smtpAccountOf(store: Store, mailbox: Mailbox): Promise<SmtpAccount> {
  return toSmtpAccount(await accessTo(store, mailbox.id, "smtp"), mailbox.settings);
}

/** A relay on this machine has no provider's limit to keep. */
const LOCAL_CONNECTIONS = 16;

export function toSmtpAccount(
  { host, port, tls, user, secret }: Access,
  own: Partial<MailboxSettings> = {},
): SmtpAccount {
  const provider = providerAt(host);
  const limits = providerLimits({ host, user });
  const security = securityOf({ host, port, tls });
  const auth = "password" in secret ? { user, pass: secret.password } : { user, ...secret };
  return {
    host,
    port,
    security,
    auth: user ? auth : undefined,
    connections: provider?.smtpConnections ?? (security === "none" ? LOCAL_CONNECTIONS : undefined),
    perMinute: own.sendsPerMinute ?? limits.perMinute,
    perHour: own.sendsPerHour ?? limits.perHour,
    perDay: own.sendsPerDay ?? limits.perDay,
    counts: limits.counts,
  };
}

export async function saveAccount(store: Store, mailboxId: string, { imap, smtp, login }: Account): Promise<void> {
  const method = login.type === "oauth" ? login.client.provider : login.type;
  const set = { imap, smtp, method, login: store.vault.seal(JSON.stringify(login)) };
  await store.db
    .insert(mailboxAccounts)
    .values({ mailboxId, ...set })
    .onConflictDoUpdate({ target: mailboxAccounts.mailboxId, set });
}

/** The login is null when it was sealed under another secret. */
export async function storedAccount(store: Store, mailboxId: string) {
  const [row] = await accountOf(store, { mailboxId });
  if (!row) {
    throw invalid(
      "mailbox-without-servers",
      "This mailbox has no mail server behind it.",
      "Connect a mailbox of your own under Settings, Mailboxes.",
    );
  }
  const opened = store.vault.open(row.login);
  return { ...row, sealed: row.login, login: opened === null ? null : (JSON.parse(opened) as Login) };
}

function loginLost() {
  return unavailable(
    "login-lost",
    "The saved sign-in cannot be read, because it was stored under another SORTROOM_SECRET.",
    "Enter the password or sign in again under Settings, Mailboxes.",
  );
}

export async function accessTo(store: Store, mailboxId: string, protocol: "imap" | "smtp"): Promise<Access> {
  const { login, sealed, [protocol]: server } = await storedAccount(store, mailboxId);
  if (!login) throw loginLost();
  if (login.type === "password") return { ...server, secret: { password: login[protocol] } };
  return { ...server, secret: { accessToken: await accessToken(store, mailboxId, login, sealed) } };
}

const tokenCache = perStore(() => new Map<string, Promise<Tokens | undefined>>());

/** After a server refused the token, or before a watcher starts, since the sign-in may be a new one. */
export function forgetAccessToken(store: Store, mailboxId: string): void {
  tokenCache(store).delete(mailboxId);
}

/** Callers queue behind one another, so that connections made together share one refresh. */
async function accessToken(store: Store, mailboxId: string, login: Login & { type: "oauth" }, sealed: string) {
  const previous = tokenCache(store).get(mailboxId);
  const current = (async () => {
    const known = await previous;
    // The clock may have been put back since.
    if (known && Math.abs(Date.now() - known.issuedAt) < known.freshFor) return known;
    const tokens = await refreshTokens(store.config, login.client, login.refreshToken);
    if (tokens.refreshToken) {
      await store.db
        .update(mailboxAccounts)
        .set({ login: store.vault.seal(JSON.stringify({ ...login, refreshToken: tokens.refreshToken })) })
        .where(and(eq(mailboxAccounts.mailboxId, mailboxId), eq(mailboxAccounts.login, sealed)));
    }
    return tokens;
  })();
  tokenCache(store).set(
    mailboxId,
    current.catch(() => undefined),
  );
  return (await current).accessToken;
}
