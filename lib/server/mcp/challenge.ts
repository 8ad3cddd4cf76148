import { issuerOf } from "#features/assistants/oauth/protocol.ts";
import type { Store } from "#platform/db/store.ts";

const DESCRIPTIONS = {
  invalid_token: "The token is unknown, expired, revoked or meant for another server.",
  insufficient_scope: "The person has not allowed this. Ask them to authorize again.",
};

/** RFC 6750's refusal, which tells a client where to sign in. A request with no token gets no error code. */
export function challenge(store: Store, error: keyof typeof DESCRIPTIONS | undefined, scopes: readonly string[]) {
  const url = issuerOf(store);
  const metadata = `resource_metadata="${url}/.well-known/oauth-protected-resource/mcp"`;
  const header = `Bearer ${error ? `error="${error}", ` : ""}${metadata}, scope="${scopes.join(" ")}"`;
  return Response.json(
    { error, error_description: error ? DESCRIPTIONS[error] : `Sign in with OAuth: see ${url}/llms.txt.` },
    { status: error === "insufficient_scope" ? 403 : 401, headers: { "www-authenticate": header } },
  );
}
