import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import type { ToolServer } from "../schema.ts";
import { fetchFor } from "./fetch.ts";
import { oauthClient, storedCredentials } from "./oauth.ts";

/** A turn is renewed while its refresh lasts, so only a process that died holds the others up this long. */
const TURN = 10 * SECOND;
const POLL = 50;

/**
 * Sends the stored access token, and renews it when it is refused. The SDK would do so for each connection alone, and
 * a server that sees one refresh token twice may end the sign-in.
 */
export function signedInFetch(store: Store, server: ToolServer): typeof fetch {
  const plain = fetchFor(store, server.url ?? "");
  const stored = storedCredentials(store, server);
  const accessToken = async () => (await stored.read()).tokens?.access_token;

  async function takeTurn(refused: string): Promise<"renewed" | "taken" | "ours"> {
    const { tokens, refreshingUntil = 0 } = await stored.read();
    if (tokens?.access_token !== refused) return "renewed";
    // A turn that lies further ahead was set by a clock that has since been put right.
    if (Math.abs(refreshingUntil - Date.now() - TURN) < TURN) return "taken";
    await keepTurn();
    return "ours";
  }

  const keepTurn = () => stored.save({ refreshingUntil: Date.now() + TURN });

  async function renew(refused: string, challenge: string, signal: AbortSignal | undefined) {
    for (;;) {
      const turn = await stored.alone(() => takeTurn(refused));
      if (turn === "renewed") return;
      if (turn === "ours") break;
      await sleep(POLL, undefined, { signal });
    }
    // A renewal that fails only lets the turn run out.
    const renewal = setInterval(() => keepTurn().catch(() => {}), TURN / 3);
    try {
      const { auth, MCPClientOAuthError } = await import("@ai-sdk/mcp");
      const resourceMetadataUrl = URL.parse(/\bresource_metadata="([^"]*)"/i.exec(challenge)?.[1] ?? "") ?? undefined;
      const client = oauthClient(store, server, () => {});
      // With no new token the request is refused again, which asks for a sign-in.
      await auth(client, { serverUrl: server.url ?? "", resourceMetadataUrl, fetchFn: plain }).catch((error) => {
        if (!MCPClientOAuthError.isInstance(error)) throw error;
      });
    } finally {
      clearInterval(renewal);
      await stored.save({ refreshingUntil: undefined });
    }
  }

  return async (input, init) => {
    function sendWith(token: string | undefined) {
      const headers = new Headers(init?.headers);
      if (token) headers.set("authorization", `Bearer ${token}`);
      return plain(input, { ...init, headers });
    }
    const token = await accessToken();
    const response = await sendWith(token);
    if (response.status !== 401 || !token) return response;
    await response.body?.cancel();
    await renew(token, response.headers.get("www-authenticate") ?? "", init?.signal ?? undefined);
    return sendWith(await accessToken());
  };
}
