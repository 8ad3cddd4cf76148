/** For /llms.txt and /mcp/public. It is made from the address alone, and reads no data. */
export function connectionInstructions(url: string): string {
  return `# Sortroom

> Sortroom sorts a team's e-mail and drafts replies. An assistant may read mail, flows and knowledge, and save drafts. Only a person can approve, send, publish or delete.

## Connect

1. Add ${url}/mcp as a remote MCP server (Streamable HTTP). If you cannot add servers yourself, ask the person to add that address in your settings.
2. It answers 401 and points to its OAuth metadata. Identify yourself by a client ID metadata document or by dynamic registration, and use PKCE (S256) with the resource ${url}/mcp.
3. The person signs in to Sortroom in their browser and chooses mailboxes and scopes: read, draft (replies) and design (flows and knowledge). Never ask for their password or an API token.
4. Once connected, call agent_onboarding.

Access tokens last 10 minutes. A refresh token works once, and the person must consent again after 30 days.

## Addresses

- [MCP, after login](${url}/mcp)
- [MCP, without login](${url}/mcp/public): one tool, connection_instructions, which returns this text
- [OAuth metadata](${url}/.well-known/oauth-protected-resource/mcp)
- [The person's connections](${url}/settings/assistants)
`;
}
