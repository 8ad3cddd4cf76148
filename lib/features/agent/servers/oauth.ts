import type { OAuthClientInformation, OAuthClientProvider, OAuthTokens } from "@ai-sdk/mcp";
import { and, eq } from "drizzle-orm";
import { newSecret } from "#features/accounts/secrets.ts";
import type { Store } from "#platform/db/store.ts";
import { type ToolServer, toolServers } from "../schema.ts";

interface Credentials {
  client?: OAuthClientInformation;
  tokens?: OAuthTokens;
  issuer?: Awaited<ReturnType<NonNullable<OAuthClientProvider["authorizationServerInformation"]>>>;
  verifier?: string;
  state?: string;
  /** Until then, one connection in one process is refreshing the tokens. */
  refreshingUntil?: number;
}

export function credentialsOf(store: Store, { auth, secret }: Pick<ToolServer, "auth" | "secret">): Credentials {
  return JSON.parse((auth === "oauth" && store.vault.open(secret ?? "")) || "{}");
}

/** Sealed in the server's row, and read afresh each time, since another run may have refreshed the tokens. */
export function storedCredentials(store: Store, { name, url }: ToolServer) {
  // If the address has changed meanwhile, the row is no longer this server's.
  const row = and(eq(toolServers.name, name), eq(toolServers.url, url ?? ""), eq(toolServers.auth, "oauth"));
  async function read(): Promise<Credentials> {
    const [stored] = await store.db
      .select({ auth: toolServers.auth, secret: toolServers.secret })
      .from(toolServers)
      .where(row);
    return stored ? credentialsOf(store, stored) : {};
  }
  const alone = <Result>(work: () => Promise<Result>) => store.transaction(work, "tool-servers");
  const save = (changes: Credentials) =>
    alone(async () => {
      const secret = store.vault.seal(JSON.stringify({ ...(await read()), ...changes }));
      await store.db.update(toolServers).set({ secret }).where(row);
    });
  return { read, save, alone };
}

/** The SDK's OAuth state. `signIn` is called when a person is needed; only an `interactive` client starts a sign-in. */
export function oauthClient(
  store: Store,
  server: ToolServer,
  signIn: (url: URL) => void,
  interactive = false,
): OAuthClientProvider {
  const { read, save } = storedCredentials(store, server);
  const redirectUrl = `${store.config.url}/settings/tools`;
  return {
    redirectUrl,
    clientMetadata: {
      client_name: "Sortroom",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    redirectToAuthorization: signIn,
    tokens: async () => (interactive ? undefined : (await read()).tokens),
    saveTokens: (tokens) => save(interactive ? { tokens, state: undefined, verifier: undefined } : { tokens }),
    clientInformation: async () => (await read()).client,
    saveClientInformation: (client) => save({ client }),
    authorizationServerInformation: async () => (await read()).issuer,
    saveAuthorizationServerInformation: (issuer) => save({ issuer }),
    codeVerifier: async () => (await read()).verifier ?? "",
    saveCodeVerifier: async (verifier) => (interactive ? save({ verifier }) : undefined),
    state: newSecret,
    saveState: async (state) => (interactive ? save({ state }) : undefined),
  };
}
