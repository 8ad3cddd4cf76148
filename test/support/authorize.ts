import { mailboxes } from "#core/mailboxes/schema.ts";
import { ASSISTANT_SCOPES } from "#core/operations/actor.ts";
import { inviteFirstAdministrator, join } from "#features/accounts/join.ts";
import { hashOf } from "#features/accounts/secrets.ts";
import { actorOfUser } from "#features/accounts/sessions.ts";
import { registerClient } from "#features/assistants/oauth/clients.ts";
import { redeem } from "#features/assistants/oauth/grants.ts";
import type { Store } from "#platform/db/store.ts";
import { perform } from "#server/operations/perform.ts";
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
  const { redirect } = await perform(
    "giveConsent",
    { query, scopes: [...ASSISTANT_SCOPES], mailboxIds },
    { store, actor },
  );
  const code = new URL(redirect).searchParams.get("code") ?? "";
  const form = new URLSearchParams({ grant_type: "authorization_code", code, code_verifier: "verifier" });
  return { actor, token: (await redeem(store, client_id, form)).access_token };
}
