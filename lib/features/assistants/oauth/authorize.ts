import { ASSISTANT_SCOPES, type AssistantScope } from "#core/operations/actor.ts";
import { invalid } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { type Client, findClient } from "./clients.ts";
import { issuerOf, OAuthRefusal, refuseRepeatedParameters, requireOurResource } from "./protocol.ts";
import { isRegistered } from "./redirects.ts";

export interface AuthorizationRequest {
  client: Client;
  redirectUri: string;
  challenge: string;
  scopes: AssistantScope[];
  /** Why it cannot be granted. */
  fault: OAuthRefusal | undefined;
  /** The address that takes this answer back to the client. */
  answer(parameters: Record<string, string>): string;
}

/** Reads the query of the consent page. It throws when there is no address to which an answer may go. */
export async function readAuthorization(store: Store, query: string): Promise<AuthorizationRequest> {
  const request = new URLSearchParams(query.replaceAll("%00", ""));
  const client = await findClient(store, request.get("client_id") ?? "").catch((error) => {
    throw error instanceof OAuthRefusal ? cannotConnect(error) : error;
  });
  const redirectUri = request.get("redirect_uri") ?? (client.redirectUris.length === 1 ? client.redirectUris[0] : "");
  if (!redirectUri || !isRegistered(redirectUri, client.redirectUris))
    throw cannotConnect(new OAuthRefusal("invalid_request", "The client did not register this redirect URI."));
  // Scopes that are not ours, such as offline_access, are left out rather than refused.
  const asked = ASSISTANT_SCOPES.filter((scope) => request.get("scope")?.split(" ").includes(scope));
  return {
    client,
    redirectUri,
    challenge: request.get("code_challenge") ?? "",
    scopes: ASSISTANT_SCOPES.filter((scope) => scope === "read" || asked.length === 0 || asked.includes(scope)),
    fault: faultIn(store, request),
    answer(parameters) {
      const url = new URL(redirectUri);
      const state = request.get("state");
      const all = { ...parameters, ...(state !== null && { state }), iss: issuerOf(store) };
      for (const [name, value] of Object.entries(all)) url.searchParams.set(name, value);
      return url.href;
    },
  };
}

export function cannotConnect({ code, message }: OAuthRefusal) {
  return invalid(
    "bad-authorization",
    `This assistant cannot connect. ${message}`,
    "Remove Sortroom from the assistant and add it again.",
    { values: { error: code, details: message } },
  );
}

function faultIn(store: Store, request: URLSearchParams): OAuthRefusal | undefined {
  try {
    refuseRepeatedParameters(request);
    requireOurResource(store, request);
  } catch (error) {
    if (error instanceof OAuthRefusal) return error;
    throw error;
  }
  if (request.get("response_type") !== "code")
    return new OAuthRefusal("unsupported_response_type", "The response_type must be code.");
  if (request.get("code_challenge_method") !== "S256" || !/^[\w-]{43}$/.test(request.get("code_challenge") ?? ""))
    return new OAuthRefusal("invalid_request", "PKCE with the method S256 is required.");
  return undefined;
}
