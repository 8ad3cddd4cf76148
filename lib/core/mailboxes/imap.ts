import type { ImapFlow, ImapFlowError, MailboxObject } from "imapflow";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { type Access, accessTo, forgetAccessToken } from "./accounts.ts";
import { explain } from "./problems.ts";
import { securityOf } from "./providers.ts";
import type { FolderRole, Mailbox } from "./schema.ts";

export const BY_UID = { uid: true };
export const STALL_TIMEOUT = 35 * SECOND;

export interface Connection {
  /** How long a server may stay silent before the connection counts as dead. */
  stallTimeout?: number;
  /** Closes the connection, even while it is being made. */
  signal?: AbortSignal;
}

export async function connectMailbox(store: Store, mailboxId: string, connection?: Connection): Promise<ImapFlow> {
  return connectImap(await accessTo(store, mailboxId, "imap"), connection).catch((error) => {
    forgetAccessToken(store, mailboxId);
    throw error;
  });
}

export async function connectImap(access: Access, { stallTimeout = STALL_TIMEOUT, signal }: Connection = {}) {
  const { ImapFlow } = await import("imapflow");
  signal?.throwIfAborted();
  const { host, port, tls, user, secret } = access;
  const local = securityOf(access) === "none";
  // imapflow hands `tls` to the socket too. Without `noDelay`, each APPEND waits 40 ms for an acknowledgement.
  const socketOptions = { host, noDelay: true };
  const client = new ImapFlow({
    host,
    port,
    secure: tls,
    doSTARTTLS: tls ? undefined : !local,
    tls: socketOptions,
    auth: "password" in secret ? { user, pass: secret.password } : { user, ...secret },
    clientInfo: { name: "Sortroom", version: false, vendor: false, "support-url": false },
    logger: false,
    disableAutoIdle: true,
    disableCompression: local,
    connectionTimeout: Math.min(stallTimeout, 15 * SECOND),
    greetingTimeout: Math.min(stallTimeout, 15 * SECOND),
    socketTimeout: stallTimeout,
  });
  const close = () => client.close();
  // Whatever was waiting on the connection fails by itself; an unheard error would end the process.
  client.on("error", close);
  signal?.addEventListener("abort", close);
  client.once("close", () => signal?.removeEventListener("abort", close));
  try {
    await client.connect();
    return client;
  } catch (error) {
    close();
    throw explain(error, access, "accessToken" in secret);
  }
}

export type Folders = Partial<Record<FolderRole, string>> & { all: string[] };

/** Finds folders by the owner's choice, then the server's marks, then their names in many languages. */
export async function findFolders(client: ImapFlow, chosen?: Mailbox["settings"]["folders"]): Promise<Folders> {
  const listed = (await client.list()).filter(({ flags }) => !flags.has("\\Noselect") && !flags.has("\\NonExistent"));
  const find = (role: FolderRole, use: string) =>
    (listed.find(({ path }) => path === chosen?.[role]) ?? listed.find(({ specialUse }) => specialUse === use))?.path;
  const gmail = client.capabilities.has("X-GM-EXT-1");
  return {
    all: listed.map(({ path }) => path),
    sent: find("sent", "\\Sent"),
    drafts: find("drafts", "\\Drafts"),
    archive: find("archive", gmail ? "\\All" : "\\Archive"),
  };
}

/** Selects the folder unless it is selected already, and learns of whatever has changed in it. */
export async function select(client: ImapFlow, path: string): Promise<MailboxObject> {
  if (!client.mailbox || client.mailbox.path !== path) return client.mailboxOpen(path);
  await client.noop();
  return confirmed(client, client.usable && client.mailbox);
}

/** For adding to a folder, which needs no news of it. */
export async function staySelected(client: ImapFlow, path: string): Promise<MailboxObject> {
  return client.mailbox && client.mailbox.path === path ? client.mailbox : client.mailboxOpen(path);
}

export function selectIfThere(client: ImapFlow, path: string): Promise<MailboxObject | undefined> {
  return select(client, path).catch((error: ImapFlowError) =>
    error.mailboxMissing ? undefined : Promise.reject(error),
  );
}

/** imapflow answers many failures with `false`, which must not pass for success or for "nothing found". */
export function confirmed<Result>(client: ImapFlow, result: Result | false | undefined): Result {
  if (result) return result;
  throw client.usable
    ? Object.assign(new Error("The command was refused."), { responseStatus: "NO" })
    : Object.assign(new Error("The connection was lost."), { code: "NoConnection" });
}

export function supports(client: ImapFlow, extension: "IDLE" | "MOVE" | "UIDPLUS"): boolean {
  return client.capabilities.has(extension) || client.enabled.has("IMAP4REV2");
}

/** Without UIDPLUS the mail is only flagged, since EXPUNGE would destroy what others have flagged. */
export async function removeMessages(client: ImapFlow, uids: number[]): Promise<void> {
  if (uids.length === 0) return;
  const removed = supports(client, "UIDPLUS")
    ? await client.messageDelete(uids, BY_UID)
    : await client.messageFlagsAdd(uids, ["\\Deleted"], BY_UID);
  confirmed(client, removed);
}
