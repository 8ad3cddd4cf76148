import { ASSISTANT_SCOPES } from "#core/operations/actor.ts";
import type { Store } from "#platform/db/store.ts";

/** A refusal by the name that the OAuth specifications give it. */
export class OAuthRefusal extends Error {
  readonly code: string;
  readonly status: number;

  constructor(code: string, description: string, status = 400) {
    super(description);
    this.code = code;
    this.status = status;
  }
}

export const CLIENT_AUTH_METHODS = ["none", "client_secret_basic", "client_secret_post"] as const;
export const GRANT_TYPES = ["authorization_code", "refresh_token"];

export const issuerOf = (store: Store) => new URL(store.config.url).origin;
export const resourceOf = (store: Store) => `${issuerOf(store)}/mcp`;

/** Clients of early 2025 name no resource. There is only one, so their tokens are bound to it all the same. */
export function requireOurResource(store: Store, request: URLSearchParams): void {
  const ours = resourceOf(store);
  if (request.getAll("resource").every((given) => URL.parse(given)?.href.replace(/\/$/, "") === ours)) return;
  throw new OAuthRefusal("invalid_target", `Tokens are issued only for ${ours}.`);
}

export function refuseRepeatedParameters(request: URLSearchParams): void {
  const names = [...request.keys()].filter((name) => name !== "resource");
  if (new Set(names).size < names.length) throw new OAuthRefusal("invalid_request", "A parameter is repeated.");
}

/** RFC 9728. */
export function resourceMetadata(store: Store) {
  return {
    resource: resourceOf(store),
    resource_name: "Sortroom",
    resource_documentation: `${issuerOf(store)}/llms.txt`,
    authorization_servers: [issuerOf(store)],
    scopes_supported: ASSISTANT_SCOPES,
    bearer_methods_supported: ["header"],
  };
}

/** RFC 8414. */
export function serverMetadata(store: Store) {
  const issuer = issuerOf(store);
  return {
    issuer,
    authorization_endpoint: `${issuer}/consent`,
    token_endpoint: `${issuer}/api/oauth/token`,
    registration_endpoint: `${issuer}/api/oauth/register`,
    revocation_endpoint: `${issuer}/api/oauth/revoke`,
    scopes_supported: ASSISTANT_SCOPES,
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: CLIENT_AUTH_METHODS,
    revocation_endpoint_auth_methods_supported: CLIENT_AUTH_METHODS,
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  };
}
