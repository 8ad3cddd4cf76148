import { createHmac } from "node:crypto";
import { eq } from "drizzle-orm";
import { forbidden, missing } from "#platform/base/errors.ts";
import { requireServing } from "#platform/db/sharing.ts";
import type { Store } from "#platform/db/store.ts";
import { isAllowedHost } from "./allowed-hosts.ts";
import { clientToken, type Post } from "./client-tokens.ts";
import { httpSecrets } from "./schema.ts";

/** A secret opens another system, so only the mailboxes that it serves may use it. */
export async function requireSecretFor(store: Store, name: string | undefined, mailboxIds: string[] | null) {
  const [secret] = name ? await store.db.select().from(httpSecrets).where(eq(httpSecrets.name, name)) : [];
  if (secret) requireServing(secret, mailboxIds);
}

/** The headers that present a secret to its own host. A signing secret never travels. */
export async function secretHeaders(store: Store, name: string, url: URL, post: Post): Promise<[string, string][]> {
  const secret = await openSecret(store, name, url);
  const { use, header, value } = secret;
  if (use === "signing") return [];
  if (url.protocol !== "https:" && !(await isAllowedHost(store, url))) {
    throw forbidden(
      "secret-unencrypted",
      `The secret "${name}" is not sent over plain http.`,
      "Use an address that starts with https://.",
      { values: { secret: name } },
    );
  }
  if (secret.tokenPath) return [[header ?? "authorization", await clientToken(secret, url, post)]];
  if (use === "header") return [[header ?? "authorization", value]];
  return [["authorization", use === "basic" ? `Basic ${Buffer.from(value).toString("base64")}` : `Bearer ${value}`]];
}

/** Signs a request as the Standard Webhooks specification does, so that its libraries can verify it. */
export async function signatureHeaders(
  store: Store,
  { id, url, body, secret }: { id: string; url: URL; body: string; secret: string | undefined },
): Promise<Record<string, string>> {
  const stored = secret ? await openSecret(store, secret, url) : undefined;
  const key = stored?.use === "signing" ? stored.value : ownSigningKey(store, url.host);
  const bytes = key.startsWith(KEY_PREFIX) ? Buffer.from(key.slice(KEY_PREFIX.length), "base64") : key;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", bytes).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}

const KEY_PREFIX = "whsec_";

/** One for each host, so that no receiver can pose as us to another. */
export function ownSigningKey(store: Store, host: string): string {
  return KEY_PREFIX + store.vault.keyFor(`webhook ${host}`).toString("base64");
}

async function openSecret(store: Store, name: string, { host }: URL) {
  const [secret] = await store.db.select().from(httpSecrets).where(eq(httpSecrets.name, name));
  const value = secret?.host === host ? store.vault.open(secret.sealed) : null;
  if (secret && value !== null) return { ...secret, value };
  throw missing(
    "no-such-secret",
    `No secret named "${name}" is stored for ${host}.`,
    "Ask an administrator to add it in Settings, under Web requests.",
    { values: { secret: name, host } },
  );
}
