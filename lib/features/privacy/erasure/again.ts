import { dirname, resolve } from "node:path";
import type Database from "better-sqlite3";
import { hashOfAddress } from "#core/conversations/sender-rules.ts";
import { addressesIn } from "#engine/mail/mentions.ts";
import { parsed } from "#platform/db/any-table.ts";
import { listOf, originOf, tablesIn } from "#platform/db/backup/file.ts";
import { backupFolder } from "#platform/db/backup/folder.ts";
import { type Erasure, erasures } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { holdingsOf } from "./holdings.ts";
import { erasuresIn, installationOf } from "./record.ts";
import { removeHoldings } from "./remove.ts";

/** Applies to a backup that has just been loaded the erasures that it does not know of, and returns them. */
export async function eraseAgain(
  store: Store,
  { path, backup }: { path: string; backup: Database.Database },
  known: Erasure[],
): Promise<Erasure[]> {
  const beside = dirname(resolve(path));
  const origin = originOf(backup);
  const folders = [store.config.dataDir, backupFolder(store.config), beside, dirname(beside)];
  const applied = new Set((await store.db.select({ id: erasures.id }).from(erasures)).map(({ id }) => id));
  const ours = await installationOf(store);
  const atHand = [
    ...known,
    ...(await erasuresIn(origin ? [...folders, origin.dataDir, origin.backupFolder] : folders)),
  ];
  const later = [...new Map(atHand.map((erasure) => [erasure.id, erasure])).values()].filter(
    ({ id, installation }) => !applied.has(id) && installation.some((one) => ours.includes(one)),
  );
  if (later.length === 0) return [];

  await store.insertAll(erasures, later);
  const addresses = addressesBehind(new Set(later.map(({ addressHash }) => addressHash)), backup);
  for (const { addressHash, at, fingerprints } of later) {
    const address = addresses.get(addressHash);
    if (!address) continue;
    // A copy that never knew of the erasure may have had mail from them since.
    const holdings = await holdingsOf(
      store,
      address,
      (mail) => mail.direction === "in" && mail.receivedAt > at && !fingerprints.includes(mail.fingerprint),
    );
    await removeHoldings(store, holdings);
  }
  return later;
}

/** The record holds only hashes, so every address in the backup is tried against them. */
function addressesBehind(hashes: Set<string>, backup: Database.Database): Map<string, string> {
  const all = new Set<string>();
  for (const table of tablesIn(backup)) {
    for (const row of backup
      .prepare<[], unknown[]>(`select ${listOf(table)} from "${table.name}"`)
      .raw()
      .iterate()) {
      const texts = row.filter((value) => typeof value === "string" && value.includes("@"));
      for (const address of addressesIn(texts.map(parsed))) all.add(address);
    }
  }
  const hashed = [...all].map((address) => [hashOfAddress(address), address] as const);
  return new Map(hashed.filter(([hash]) => hashes.has(hash)));
}
