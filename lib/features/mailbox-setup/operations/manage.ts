import { eq } from "drizzle-orm";
import { z } from "zod";
import { retargetJob } from "#core/conversations/retarget.ts";
import { storedAccount } from "#core/mailboxes/accounts.ts";
import { findAuthservId } from "#core/mailboxes/authserv.ts";
import { explainImap } from "#core/mailboxes/health.ts";
import { connectMailbox, findFolders } from "#core/mailboxes/imap.ts";
import { health } from "#core/mailboxes/overall-health.ts";
import { providerOf, securityOf } from "#core/mailboxes/providers.ts";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import { beginRemoval, deleteMailbox, finishRemoval } from "#core/mailboxes/remove.ts";
import { type Mailbox, mailboxes } from "#core/mailboxes/schema.ts";
import { providerLimits } from "#core/mailboxes/sending-limits.ts";
import { byId, defineOperation, visibleMailbox, visibleTo, wholeList } from "#core/operations/operation.ts";
import { flows } from "#core/runs/schema.ts";
import { requireTakesMail } from "#engine/flow/check-calls.ts";
import { publishedDefinition } from "#features/flows/flow-drafts.ts";
import { rehomeFlows, requireFlow } from "#features/flows/operations/access.ts";
import { createFlow } from "#features/flows/publish.ts";
import { STARTERS, starterFlow } from "#features/flows/starters.ts";
import { wholeNumberFrom } from "#platform/base/config.ts";
import type { Store } from "#platform/db/store.ts";
import { isSetByEnvironment, requireEditable } from "../environment.ts";
import { deleteSampleOrders } from "../sample-shop.ts";
import { requireKnownPlace } from "./holidays.ts";
import { language, settings } from "./inputs.ts";
import { deleteUnusedSampleFlow } from "./sample.ts";

export const listMailboxes = defineOperation({
  summary: "The mailboxes, each with its flow and its health.",
  scope: "read",
  route: "GET /mailboxes",
  assistants: true,
  input: z.object({}),
  async run(_input, { store, actor }) {
    const rows = await store.db
      .select({ id: mailboxes.id, flowId: mailboxes.flowId, flowName: flows.name })
      .from(mailboxes)
      .leftJoin(flows, eq(flows.id, mailboxes.flowId))
      .where(visibleTo(actor, mailboxes.id));
    const visible = new Map(rows.map((row) => [row.id, row]));
    const items = (await health(store)).mailboxes.flatMap((state) => {
      const row = visible.get(state.id);
      return row ? [{ ...state, ...row }] : [];
    });
    return wholeList(items);
  },
});

export const getMailbox = defineOperation({
  summary: "A mailbox's settings and servers. Passwords and tokens are never returned.",
  scope: "admin",
  route: "GET /mailboxes/:id",
  input: byId,
  async run({ id }, call) {
    const { store } = call;
    const mailbox = await visibleMailbox(call, id);
    return {
      ...mailbox,
      account: isReal(mailbox) ? await describeAccount(store, mailbox) : null,
      /** Set when the environment overrides the mailbox's own cap. */
      fixedAutoSendsPerHour: wholeNumberFrom(store.config.env, "SORTROOM_AUTO_SENDS_PER_HOUR") ?? null,
    };
  },
});

async function describeAccount(store: Store, mailbox: Mailbox) {
  const { imap, smtp, method, login } = await storedAccount(store, mailbox.id);
  const provider = providerOf(smtp, method);
  const receiver = providerOf(imap, method);
  const client = login?.type === "oauth" ? login.client : undefined;
  return {
    imap,
    smtp,
    security: { imap: securityOf(imap), smtp: securityOf(smtp) },
    method,
    client: client ? { clientId: client.clientId, tenant: client.tenant } : null,
    loginLost: login === null,
    fromEnvironment: isSetByEnvironment(store, mailbox),
    provider: provider ? { id: provider.id, name: provider.name, filesSent: provider.filesSent } : null,
    limits: providerLimits(smtp),
    /** The provider whose receiving server is known without being confirmed. */
    verifier: receiver?.authservId ? receiver.name : null,
  };
}

export const listMailboxFolders = defineOperation({
  summary: "Asks the IMAP server for its folders, and which of them it takes for Sent, Drafts and Archive.",
  scope: "admin",
  input: byId,
  async run({ id }, call) {
    await visibleMailbox(call, id);
    const client = await connectMailbox(call.store, id);
    return findFolders(client)
      .catch(async (error) => Promise.reject(await explainImap(call.store, id, error)))
      .finally(() => client.close());
  },
});

export const suggestReceivingServer = defineOperation({
  summary:
    "The server whose verdict stands on top of a mailbox's latest mail, if one does, for its authservId setting.",
  scope: "admin",
  route: "GET /mailboxes/:id/receiving-server",
  input: byId,
  run: async ({ id }, call) => findAuthservId(call.store, (await visibleMailbox(call, id)).id),
});

export const updateMailbox = defineOperation({
  title: "Mailbox settings changed",
  summary: "Changes the settings that are given, and leaves the others.",
  scope: "admin",
  route: "PUT /mailboxes/:id",
  input: byId.extend({ settings: settings.partial() }),
  audit: ({ id, settings }) => ({ id, changed: Object.keys(settings) }),
  run: ({ id, settings: changes }, call) =>
    call.store.transaction(async () => {
      await requireKnownPlace(changes.businessHours?.holidays);
      const changed = { settings: { ...(await visibleMailbox(call, id)).settings, ...changes } };
      await change(call.store, id, changed);
      await call.store.publish("mailbox-settings", id);
      const movesDeadlines = changed.settings.replyTargets?.length && (changes.businessHours || changes.timeZone);
      if (changes.replyTargets || movesDeadlines) await retargetJob.enqueue(call.store, { mailboxId: id });
      return changed;
    }, id),
});

export const setMailboxFlow = defineOperation({
  title: "Mailbox's flow chosen",
  summary: "Chooses the flow that a mailbox's new mail runs through: a stored one, a new copy of a starter, or none.",
  scope: "publish",
  route: "PUT /mailboxes/:id/flow",
  input: byId.extend({ flow: z.union([byId, z.object({ starter: z.enum(STARTERS), language })]).nullable() }),
  audit: (input) => input,
  run: ({ id, flow }, call) =>
    call.store.transaction(async () => {
      const { store, author } = call;
      const before = await visibleMailbox(call, id);
      const flowId =
        flow &&
        ("id" in flow
          ? (await requireFlow(call, flow.id)).id
          : await createFlow(store, starterFlow(flow.starter, flow.language), author));
      const published = flowId && (await publishedDefinition(store, flowId));
      if (published) requireTakesMail(published);
      await change(store, id, { flowId });
      await rehomeFlows(store, id, [before.flowId, flowId]);
      await store.publish("flows");
      return { flowId };
    }, id),
});

export const removeMailbox = defineOperation({
  title: "Mailbox removed",
  summary:
    "Disconnects a mailbox and deletes Sortroom's copy of its mail, drafts and runs. With over 100 conversations, that goes on after the answer. The mail server keeps its own.",
  scope: "admin",
  route: "DELETE /mailboxes/:id",
  input: byId,
  async run({ id }, call) {
    const { store } = call;
    const { mailbox, small } = await store.transaction(async () => {
      const mailbox = requireEditable(store, await visibleMailbox(call, id));
      if (isReal(mailbox)) return { mailbox, small: await beginRemoval(store, id) };
      await deleteSample(store, mailbox);
      return { mailbox, small: false };
    }, id);
    if (small) await finishRemoval(store, id);
    return { removed: true, address: mailbox.address };
  },
  audit: ({ id }, { address }) => ({ id, address }),
});

async function deleteSample(store: Store, { id, flowId }: Mailbox) {
  await deleteMailbox(store, id);
  await deleteSampleOrders(store, id);
  if (flowId) await deleteUnusedSampleFlow(store, flowId);
}

async function change(store: Store, id: string, changes: Partial<Mailbox>): Promise<void> {
  await store.db.update(mailboxes).set(changes).where(eq(mailboxes.id, id));
  await store.publish("mailboxes", id);
}
