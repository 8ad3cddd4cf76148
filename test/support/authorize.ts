import { AGENT_SCOPES } from "../../lib/auth/actor.ts";
import { inviteFirstAdministrator, join } from "../../lib/auth/join.ts";
import { registerClient } from "../../lib/auth/oauth/clients.ts";
import { redeem } from "../../lib/auth/oauth/grants.ts";
import { hashOf } from "../../lib/auth/secrets.ts";
import { actorOfUser } from "../../lib/auth/sessions.ts";
import { mailboxes } from "../../lib/db/schema/mailboxes.ts";
import type { Store } from "../../lib/db/store.ts";
import { perform } from "../../lib/operations/perform.ts";
import { ADMINISTRATOR } from "./server.ts";

/** For scripts: makes a fresh store's first administrator, who lets an assistant into every mailbox. */
export async function authorize(store: Store) {
  const link = new URL((await inviteFirstAdministrator(store)) ?? "");
  const actor = actorOfUser(
    (await join(store, { ...ADMINISTRATOR, token: link.searchParams.get("token") ?? "" })).user,
  );
  const { client_id } = await registerClient(store, { redirect_uris: ["http://localhost/"] }, "local");
  const pkce = { code_challenge: hashOf("verifier"), code_challenge_method: "S256" };
  const query = String(new URLSearchParams({ client_id, response_type: "code", ...pkce }));
  const mailboxIds = (await store.db.select().from(mailboxes)).map(({ id }) => id);
  const { redirect } = await perform("giveConsent", { query, scopes: [...AGENT_SCOPES], mailboxIds }, { store, actor });
  const code = new URL(redirect).searchParams.get("code") ?? "";
  const form = new URLSearchParams({ grant_type: "authorization_code", code, code_verifier: "verifier" });
  return { actor, token: (await redeem(store, client_id, form)).access_token };
}
