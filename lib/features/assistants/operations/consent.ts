import { z } from "zod";
import { ASSISTANT_SCOPES } from "#core/operations/actor.ts";
import { recordInAudit } from "#core/operations/audit.ts";
import { type Call, defineOperation, visibleMailboxes } from "#core/operations/operation.ts";
import { cannotConnect, readAuthorization } from "../oauth/authorize.ts";
import { delegable } from "../oauth/connections.ts";
import { grant } from "../oauth/grants.ts";
import { destinationOf } from "../oauth/redirects.ts";
import { requirePerson } from "./person.ts";

/** The consent page's own query, which is the client's authorization request. */
const query = z.string().max(10_000);

export const describeConsent = defineOperation({
  summary: "Says which assistant asks to connect, where the answer goes, and what you can give it.",
  scope: "account",
  input: z.object({ query }),
  async run({ query }, call) {
    requirePerson(call.actor);
    const { client, redirectUri, scopes, fault, answer } = await readAuthorization(call.store, query);
    return {
      client: { name: client.name, publisher: client.publisher },
      destination: destinationOf(redirectUri),
      scopes: delegable(call.actor).filter((scope) => scopes.includes(scope)),
      mailboxes: await ownMailboxes(call),
      fault: fault ? cannotConnect(fault).problem : null,
      /** Where declining leads. Anybody can register an address, so nobody is sent there without a click. */
      refusal: answer(fault ? { error: fault.code, error_description: fault.message } : { error: "access_denied" }),
    };
  },
});

export const giveConsent = defineOperation({
  summary: "Lets an assistant in for 30 days. It is connected once it has redeemed the code in `redirect`.",
  scope: "account",
  input: z.object({ query, scopes: z.array(z.enum(ASSISTANT_SCOPES)), mailboxIds: z.array(z.string()).max(1000) }),
  async run({ query, ...chosen }, call) {
    const { store, actor } = call;
    const userId = requirePerson(actor);
    const request = await readAuthorization(store, query);
    if (request.fault) throw cannotConnect(request.fault);
    const scopes = delegable(actor).filter(
      (scope) => scope === "read" || (request.scopes.includes(scope) && chosen.scopes.includes(scope)),
    );
    const mailboxIds = (await ownMailboxes(call)).map(({ id }) => id).filter((id) => chosen.mailboxIds.includes(id));
    const code = await grant(store, request, { userId, scopes, mailboxIds });
    const { host } = destinationOf(request.redirectUri);
    await recordInAudit(store, actor, "connectAssistant", { name: request.client.name, host, scopes, mailboxIds });
    return { redirect: request.answer({ code }) };
  },
});

async function ownMailboxes(call: Call) {
  return (await visibleMailboxes(call)).map(({ id, address }) => ({ id, address }));
}
