import { eq } from "drizzle-orm";
import { saveAccount } from "#core/mailboxes/accounts.ts";
import { newMailbox } from "#core/mailboxes/new-mailbox.ts";
import { type Mailbox, mailboxAccounts, mailboxes, type Server } from "#core/mailboxes/schema.ts";
import { isAddress } from "#engine/mail/address.ts";
import { keepToPresentMailboxes } from "#features/sharing/new-mailbox.ts";
import { badVariable, type Config } from "#platform/base/config.ts";
import { conflict } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";

const VARIABLES = ["SORTROOM_ADDRESS", "SORTROOM_IMAP_URL", "SORTROOM_SMTP_URL"];
const PORTS: Record<string, number> = { "imap:": 143, "imaps:": 993, "smtp:": 587, "smtps:": 465 };

/** Stores the mailbox that the environment names, if any. One that was connected before keeps its mail and settings. */
export async function saveEnvironmentMailbox(store: Store): Promise<Mailbox | undefined> {
  const { env } = store.config;
  if (!env.SORTROOM_IMAP_URL && !env.SORTROOM_SMTP_URL) return undefined;
  const missing = VARIABLES.find((name) => !env[name]?.trim());
  if (missing) throw badVariable(`${missing} is not set.`, `A mailbox needs all of ${VARIABLES.join(", ")}.`);
  const address = env.SORTROOM_ADDRESS?.trim().toLowerCase() ?? "";
  if (!isAddress(address)) {
    throw badVariable("SORTROOM_ADDRESS is not an e-mail address.", "Write one address, such as help@example.org.");
  }
  const imap = readServerUrl(env, "imap");
  const smtp = readServerUrl(env, "smtp");
  const login = { type: "password", imap: imap.password, smtp: smtp.password } as const;

  return store.transaction(async () => {
    const known = await store.db
      .select({ mailbox: mailboxes, imap: mailboxAccounts.imap })
      .from(mailboxes)
      .innerJoin(mailboxAccounts, eq(mailboxAccounts.mailboxId, mailboxes.id));
    const same =
      known.find(({ mailbox }) => mailbox.address === address) ??
      known.find((one) => isSameInbox(one.imap, imap.server));
    const mailbox: Mailbox = { ...(same?.mailbox ?? newMailbox(address)), address, source: "environment" };
    if (!same) await keepToPresentMailboxes(store);
    await store.db.update(mailboxes).set({ source: "browser" }).where(eq(mailboxes.source, "environment"));
    await store.db
      .insert(mailboxes)
      .values(mailbox)
      .onConflictDoUpdate({ target: mailboxes.id, set: { address, source: "environment" } });
    await saveAccount(store, mailbox.id, { imap: imap.server, smtp: smtp.server, login });
    await store.publish("mailboxes");
    return mailbox;
  }, "mailboxes");
}

export function isSameInbox(one: Server, other: Server): boolean {
  return one.host === other.host && one.port === other.port && one.user.toLowerCase() === other.user.toLowerCase();
}

function readServerUrl(env: Config["env"], scheme: "imap" | "smtp"): { server: Server; password: string } {
  const name = `SORTROOM_${scheme.toUpperCase()}_URL`;
  try {
    const url = new URL(env[name] ?? "");
    const usualPort = url.protocol.startsWith(scheme) && PORTS[url.protocol];
    if (usualPort && url.hostname && (url.username || scheme === "smtp")) {
      const server = {
        host: url.hostname.replace(/^\[|\]$/g, "").toLowerCase(),
        port: Number(url.port) || usualPort,
        tls: url.protocol === `${scheme}s:`,
        user: decodeURIComponent(url.username),
      };
      return { server, password: decodeURIComponent(url.password) };
    }
  } catch {
    // The parser's own error would repeat the password.
  }
  throw badVariable(
    `${name} cannot be read.`,
    `Write it as ${scheme}s://user:password@host:${PORTS[`${scheme}s:`]}, with characters such as @ / # % in the user name or password percent-encoded (%40 %2F %23 %25).`,
  );
}

export function isSetByEnvironment(store: Store, mailbox: Mailbox): boolean {
  return mailbox.source === "environment" && Boolean(store.config.env.SORTROOM_IMAP_URL);
}

/** The next start would undo a change to the environment's mailbox, or bring it back. */
export function requireEditable(store: Store, mailbox: Mailbox): Mailbox {
  if (!isSetByEnvironment(store, mailbox)) return mailbox;
  throw conflict(
    "mailbox-from-environment",
    "This mailbox's servers are set by the environment.",
    "Change SORTROOM_IMAP_URL and SORTROOM_SMTP_URL, and restart Sortroom.",
  );
}
