import { and, eq, gt, lt } from "drizzle-orm";
import { z } from "zod";
import { hashOf, newSecret, sameSecret } from "#features/accounts/secrets.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { DAY, HOUR, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { guardedFetch } from "#platform/net/fetch.ts";
import { assistantClients } from "../schema.ts";
import { CLIENT_AUTH_METHODS, GRANT_TYPES, OAuthRefusal } from "./protocol.ts";
import { isSafeRedirect } from "./redirects.ts";

export interface Client {
  id: string;
  /** As the client calls itself. Nobody has checked it. */
  name: string;
  redirectUris: string[];
  /** The site that serves its metadata document, which is the one thing about it that is certain. */
  publisher: string | null;
}

const REGISTRATIONS_AN_HOUR = { caller: 20, all: 500 };
const UNUSED_CLIENT_KEPT = 7 * DAY;
const LARGEST_DOCUMENT = 16 * 1024;

const metadata = z.object({
  client_id: z.string().optional(),
  client_name: z.string().nullish(),
  redirect_uris: z.array(z.string().max(1000)).max(20),
  token_endpoint_auth_method: z.string().nullish(),
  token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
});

/** RFC 7591. The answer lists what was accepted, which may be less than was asked for. */
export async function registerClient(store: Store, request: unknown, address: string) {
  const given = metadata.safeParse(request).data;
  const method = CLIENT_AUTH_METHODS.find((one) => one === (given?.token_endpoint_auth_method ?? "none"));
  if (!given || !method) {
    const methods = CLIENT_AUTH_METHODS.join(", ");
    throw new OAuthRefusal("invalid_client_metadata", `Send JSON with redirect_uris, and authenticate by: ${methods}.`);
  }
  const secret = method === "none" ? null : newSecret();
  const now = Date.now();
  const client = { id: newId(), ...described(given), secretHash: secret && hashOf(secret), caller: hashOf(address) };
  await store.transaction(async () => {
    const { caller, createdAt, trusted } = assistantClients;
    const recent = await store.db
      .select({ caller })
      .from(assistantClients)
      .where(gt(createdAt, now - HOUR));
    const own = recent.filter((one) => one.caller === client.caller);
    if (own.length >= REGISTRATIONS_AN_HOUR.caller || recent.length >= REGISTRATIONS_AN_HOUR.all)
      throw new OAuthRefusal("too_many_requests", "Too many clients have registered. Try again in an hour.", 429);
    await store.db.delete(assistantClients).where(and(eq(trusted, false), lt(createdAt, now - UNUSED_CLIENT_KEPT)));
    await store.db.insert(assistantClients).values({ ...client, trusted: false, createdAt: now });
  }, "registrations");
  return {
    client_id: client.id,
    client_id_issued_at: Math.floor(now / SECOND),
    ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
    client_name: client.name,
    redirect_uris: client.redirectUris,
    token_endpoint_auth_method: method,
    grant_types: GRANT_TYPES,
    response_types: ["code"],
  };
}

export async function findClient(store: Store, id: string): Promise<Client> {
  if (isDocumentAddress(id)) return clientInDocument(id, await fetchDocument(store, id));
  return { ...(await registered(store, id)), publisher: null };
}

/** A client with a metadata document has no secret: PKCE alone ties the code to it. */
export async function authenticateClient(store: Store, id: string, secret: string): Promise<void> {
  if (isDocumentAddress(id)) return;
  const { secretHash } = await registered(store, id);
  if (secretHash && !sameSecret(hashOf(secret), secretHash))
    throw new OAuthRefusal("invalid_client", "The client's secret is wrong.", 401);
}

function clientInDocument(id: string, document: unknown): Client {
  const given = metadata.safeParse(document).data;
  if (given?.client_id !== id)
    throw new OAuthRefusal("invalid_client", "The client's metadata document does not hold its id and redirect_uris.");
  const methods = [given.token_endpoint_auth_method ?? "none", ...(given.token_endpoint_auth_methods_supported ?? [])];
  if (!methods.includes("none"))
    throw new OAuthRefusal("invalid_client", "The client's metadata document does not allow the method none.");
  return { id, ...described(given), publisher: new URL(id).host };
}

/** An HTTPS address with a path, written plainly: no dot segments, credentials or fragment. */
function isDocumentAddress(id: string): boolean {
  const url = URL.parse(id);
  return url?.protocol === "https:" && url.pathname !== "/" && id === url.origin + url.pathname + url.search;
}

async function fetchDocument(store: Store, id: string): Promise<unknown> {
  const limits = { publicOnly: true, redirect: "manual", timeout: 5 * SECOND, maxBytes: LARGEST_DOCUMENT } as const;
  let reason: string;
  try {
    const response = await guardedFetch(store, id, { ...limits, headers: { accept: "application/json" } });
    const text = await response.text();
    if (response.status === 200) return JSON.parse(text);
    reason = `Its server answered ${response.status}.`;
  } catch (error) {
    reason = isSortroomError(error) ? error.problem.message : "It is not JSON.";
  }
  throw new OAuthRefusal("invalid_client", `The client's metadata document could not be read. ${reason}`);
}

async function registered(store: Store, id: string) {
  const [client] = await store.db.select().from(assistantClients).where(eq(assistantClients.id, id));
  if (!client) throw new OAuthRefusal("invalid_client", "This client is not registered here.", 401);
  return client;
}

function described({ client_name, redirect_uris }: z.output<typeof metadata>) {
  const redirectUris = redirect_uris.filter(isSafeRedirect);
  const [first] = redirectUris;
  if (!first) throw new OAuthRefusal("invalid_redirect_uri", "A redirect URI must be HTTPS, or HTTP on localhost.");
  // Invisible and direction-changing characters could disguise the name on the consent page.
  const name = clip(oneLine((client_name ?? "").toWellFormed().replace(/[\p{Cc}\p{Cf}]/gu, " ")), 60);
  return { name: name || new URL(first).hostname, redirectUris };
}
