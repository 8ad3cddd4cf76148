import { existsSync } from "node:fs";
import { join } from "node:path";
import { gt } from "drizzle-orm";
import { z } from "zod";
import { createConfig } from "#platform/base/config.ts";
import { conflict, invalid, messageOf, unavailable } from "#platform/base/errors.ts";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { hasHeldInstallation } from "#platform/db/folder-mark.ts";
import { leases } from "#platform/db/schema.ts";
import { defineSetting } from "#platform/db/settings.ts";
import { openStore, type Store } from "#platform/db/store.ts";
import { explained } from "./explained.ts";

/** What the last `start` ran with, for the commands that run beside it. */
const lastStart = defineSetting(
  "last-start",
  z.object({ url: z.string(), keyCheck: z.string() }).default({ url: "http://127.0.0.1:3000", keyCheck: "" }),
);

export async function recordStart(store: Store): Promise<void> {
  await requireSharedSecret(store);
  await lastStart.set(store, { url: store.config.url, keyCheck: keyCheckOf(store) });
}

/** Opens the data that `start` made, and makes none where the folder is mistyped. */
export async function openInstallation(dataDir: string): Promise<Store> {
  const config = createConfig(dataDir, "");
  if (dialect === "sqlite" && !existsSync(join(config.dataDir, DATABASE_FILE)) && !hasHeldInstallation(config)) {
    throw invalid(
      "no-data",
      `There is no Sortroom data in ${config.dataDir}.`,
      "Name the data folder with --data, or set DATABASE_URL.",
    );
  }
  const store = await openStore(config).catch(unusable(config.dataDir));
  config.url ||= (await lastStart.get(store)).url;
  return store;
}

/** Says a failure to open the data in terms of what the person gave: the folder or DATABASE_URL. */
export function unusable(dataDir: string) {
  return async (cause: unknown): Promise<never> => {
    const known = await explained(cause, dataDir);
    if (known) throw known;
    const postgres = dialect === "postgres";
    throw unavailable(
      "unusable-data",
      `The data folder ${dataDir}${postgres ? " or the database" : ""} cannot be opened (${messageOf(cause)}).`,
      `Check that it is a folder that you may write to, on a disk with room. ${
        postgres ? "In DATABASE_URL, percent-encode the password." : "The same goes for the files in it."
      }`,
    );
  };
}

/** A process with another key could not read the passwords, and would stop mailboxes that the others serve. */
export async function requireSharedSecret(store: Store): Promise<void> {
  if (dialect === "sqlite" || (await hasSameSecret(store))) return;
  const [running] = await store.db.select().from(leases).where(gt(leases.expiresAt, Date.now())).limit(1);
  if (!running) return;
  throw conflict(
    "other-secret",
    "Another Sortroom is running on this database with a different secret.",
    "Give every process the same SORTROOM_SECRET. If the first made its own, it is in its data folder, in the file `secret`.",
  );
}

/** Whether the stored passwords were last used with this process's secret. */
export async function hasSameSecret(store: Store): Promise<boolean> {
  const { keyCheck } = await lastStart.get(store);
  return !keyCheck || keyCheck === keyCheckOf(store);
}

function keyCheckOf(store: Store): string {
  return store.vault.keyFor("key check").toString("hex", 0, 8);
}
