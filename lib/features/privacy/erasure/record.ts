import { existsSync } from "node:fs";
import { appendFile, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { users } from "#features/accounts/schema.ts";
import type { Config } from "#platform/base/config.ts";
import { log } from "#platform/base/log.ts";
import { parsed } from "#platform/db/any-table.ts";
import { peekInto } from "#platform/db/backup/file.ts";
import { backupFolder } from "#platform/db/backup/folder.ts";
import { SET_ASIDE } from "#platform/db/damage.ts";
import { DATABASE_FILE } from "#platform/db/dialect.ts";
import type { Erasure } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";

const RECORD_FILE = "erasures.jsonl";

const ids = z.preprocess(parsed, z.array(z.string()));
const recorded = z.object({
  id: z.string(),
  addressHash: z.string(),
  at: z.number(),
  installation: ids,
  fingerprints: ids,
});

export async function installationOf({ db }: Store): Promise<string[]> {
  const rows = [
    ...(await db.select({ id: mailboxes.id }).from(mailboxes)),
    ...(await db.select({ id: users.id }).from(users)),
  ];
  return rows.map(({ id }) => id);
}

/** A restore is needed when the database is lost, so the record is also kept outside it, and beside the backups. */
export async function keepBesideData(config: Config, erasures: Erasure[]): Promise<void> {
  if (erasures.length === 0) return;
  // The line break comes first, so that a line that a crash cut short spoils no other.
  const lines = erasures.map((erasure) => `\n${JSON.stringify(erasure)}`).join("");
  for (const folder of new Set([config.dataDir, backupFolder(config)].filter(existsSync))) {
    await appendFile(join(folder, RECORD_FILE), lines, { mode: 0o600, flush: true }).catch((error) =>
      log.error({ error }, "an erasure is recorded only in the database and in later backups"),
    );
  }
}

/** Every erasure that the records, databases and backups in these folders know of, as far as they can be read. */
export async function erasuresIn(folders: string[]): Promise<Erasure[]> {
  const found: unknown[] = [];
  for (const folder of new Set(folders)) {
    const text = await readFile(join(folder, RECORD_FILE), "utf8").catch(() => "");
    found.push(...text.split("\n").map(parsed));
    for (const name of (await readdir(folder).catch(() => [])).filter(mayHoldErasures)) {
      const rows = peekInto(join(folder, name), (file) =>
        file.prepare("select *, address_hash as addressHash from erasures").all(),
      );
      found.push(...(rows ?? []));
    }
  }
  return found.flatMap((one) => recorded.safeParse(one).data ?? []);
}

function mayHoldErasures(name: string): boolean {
  return name === DATABASE_FILE || name.endsWith(SET_ASIDE) || name.endsWith(".backup");
}
