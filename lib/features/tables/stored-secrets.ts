import { keepingFlowsWorking } from "#features/sharing/in-use.ts";
import { conflict } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { type HttpSecret, httpSecrets } from "#platform/net/schema.ts";
import { lookupTables } from "./schema.ts";

type Description = Omit<typeof httpSecrets.$inferInsert, "sealed" | "updatedAt">;

export async function storeSecret(store: Store, given: Description, value: string, earlier: HttpSecret | undefined) {
  if (earlier && earlier.host !== given.host) await requireNoTableUses(store, given.name);
  const { header = null, tokenPath = null } = given;
  const secret = { ...given, header, tokenPath, sealed: store.vault.seal(value), updatedAt: Date.now() };
  await changeSecrets(store, () =>
    store.db.insert(httpSecrets).values(secret).onConflictDoUpdate({ target: httpSecrets.name, set: secret }),
  );
}

export function changeSecrets<Result>(store: Store, change: () => Promise<Result>): Promise<Result> {
  return keepingFlowsWorking(store, () => store.publish("settings", "http-secrets").then(change));
}

export async function requireNoTableUses(store: Store, secret: string): Promise<void> {
  const table = (await store.db.select().from(lookupTables)).find(({ source }) => source?.secret === secret)?.name;
  if (table === undefined) return;
  throw conflict(
    "used-by-table",
    `The table "${table}" is refreshed with this secret.`,
    "Nothing was changed. First give that table another secret, or delete it.",
    { values: { table } },
  );
}
