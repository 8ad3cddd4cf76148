import { SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import type { ToolServer } from "../schema.ts";
import { connectionFailure } from "./connections.ts";
import { fetchFor } from "./fetch.ts";
import { credentialsOf, oauthClient } from "./oauth.ts";
import { allServers, refreshServer, serverNamed } from "./servers.ts";

/** Returns the address to send the administrator's browser to. */
export async function startSignIn(store: Store, name: string): Promise<string> {
  const server = await serverNamed(store, name);
  const target = server.auth === "oauth" ? await authorise(store, server) : undefined;
  if (target && /^https?:$/.test(target.protocol)) return target.href;
  throw new SortroomError("invalid", {
    code: "tool-server-no-oauth",
    message: `The tool server "${name}" offers no sign-in.`,
    remedy: "Use a token for it.",
    values: { name },
  });
}

export async function finishSignIn(store: Store, answer: { code: string; state: string; iss?: string }) {
  const server = (await allServers(store)).find((candidate) => credentialsOf(store, candidate).state === answer.state);
  if (!server) {
    throw new SortroomError("invalid", {
      code: "tool-sign-in-expired",
      message: "This sign-in was already used, or was not started here.",
      remedy: "Sign in to the server again.",
    });
  }
  await authorise(store, server, {
    authorizationCode: answer.code,
    callbackState: answer.state,
    callbackIssuer: answer.iss,
  });
  return refreshServer(store, server.name);
}

async function authorise(store: Store, server: ToolServer, callback = {}): Promise<URL | undefined> {
  const { auth } = await import("@ai-sdk/mcp");
  const serverUrl = server.url ?? "";
  let target: URL | undefined;
  const client = oauthClient(
    store,
    server,
    (url) => {
      target = url;
    },
    true,
  );
  await auth(client, { serverUrl, fetchFn: fetchFor(store, serverUrl), ...callback }).catch((error) => {
    throw connectionFailure(store, server, error);
  });
  return target;
}
