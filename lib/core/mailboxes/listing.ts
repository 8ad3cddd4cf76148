import type { FetchMessageObject, FetchQueryObject, ImapFlow, SearchObject } from "imapflow";
import { DAY } from "#platform/base/time.ts";
import { BY_UID, confirmed } from "./imap.ts";

/** A message on the server, before its bytes are fetched. */
export interface Listed {
  uid: number;
  size: number;
  /** The server's internal date. It is exact to the second. */
  arrivedAt: number;
  /** Somebody deleted it in a program that only flags. */
  deleted: boolean;
  answered: boolean;
}

const LISTED = { uid: true, size: true, internalDate: true, flags: true };
/** Keeps a list of UIDs within the line length that servers accept. */
const UIDS_PER_COMMAND = 700;

export const uidKey = (path: string, uidValidity: string | bigint, uid: number) => `${uidValidity} ${uid} ${path}`;

export async function listAfter(client: ImapFlow, lastUid: number): Promise<Listed[]> {
  return (await fetchAfter(client, lastUid, LISTED)).map(toListed);
}

export async function listUids(client: ImapFlow, uids: number[]): Promise<Listed[]> {
  return (await fetchUids(client, uids, LISTED)).map(toListed);
}

export async function listLast(client: ImapFlow, count: number): Promise<Listed[]> {
  const { exists } = confirmed(client, client.mailbox);
  return exists === 0
    ? []
    : inOrder(await client.fetchAll(`${Math.max(1, exists - count + 1)}:*`, LISTED)).map(toListed);
}

export async function fetchAfter(client: ImapFlow, lastUid: number, query: FetchQueryObject) {
  if (confirmed(client, client.mailbox).exists === 0) return [];
  // "N:*" includes the last message even when its UID is below N.
  return inOrder(await client.fetchAll(`${lastUid + 1}:*`, query, BY_UID), query).filter(({ uid }) => uid > lastUid);
}

/** SEARCH compares whole days in the server's time zone, so this includes up to two days more. */
export async function uidsSince(client: ImapFlow, since: number, criteria: SearchObject = {}): Promise<number[]> {
  return confirmed(client, await client.search({ ...criteria, since: new Date(Math.max(0, since - DAY)) }, BY_UID));
}

export async function fetchUids(client: ImapFlow, uids: number[], query: FetchQueryObject) {
  const rows: FetchMessageObject[] = [];
  for (let at = 0; at < uids.length; at += UIDS_PER_COMMAND) {
    rows.push(...(await client.fetchAll(uids.slice(at, at + UIDS_PER_COMMAND), query, BY_UID)));
  }
  return inOrder(rows, query);
}

/** Also drops the notices of changed flags that a server may mix into its answer. */
function inOrder(rows: FetchMessageObject[], query: FetchQueryObject = LISTED): FetchMessageObject[] {
  const asked = (["size", "source", "headers", "envelope"] as const).find((item) => query[item]) ?? "uid";
  return rows.filter((row) => row.uid && row[asked] !== undefined).sort((one, other) => one.uid - other.uid);
}

function toListed({ uid, size = 0, internalDate, flags }: FetchMessageObject): Listed {
  const arrivedAt = internalDate instanceof Date ? internalDate.getTime() : Date.now();
  const has = (flag: string) => flags?.has(flag) ?? false;
  return { uid, size, arrivedAt, deleted: has("\\Deleted"), answered: has("\\Answered") };
}
