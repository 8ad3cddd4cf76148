import { z } from "zod";
import { storedAccount } from "#core/mailboxes/accounts.ts";
import { accessEnded, microsoftTenantOf, redeemCode, redirectUri, signInUrl } from "#core/mailboxes/oauth.ts";
import { PROVIDERS } from "#core/mailboxes/providers.ts";
import type { Actor } from "#core/operations/actor.ts";
import { defineOperation, requireVisible } from "#core/operations/operation.ts";
import { domainOf } from "#engine/mail/address.ts";
import { newSecret } from "#features/accounts/secrets.ts";
import { invalid } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import { defineSetting } from "#platform/db/settings.ts";
import { connectAccount } from "../connect.ts";
import { presetOf, suggestServers } from "../suggest.ts";
import { address, server, timeZone } from "./inputs.ts";

const account = z.object({
  id: z.string().optional().describe("An existing mailbox, to change its servers or sign-in"),
  address,
  imap: server,
  smtp: server,
  timeZone: timeZone.optional(),
});

export const suggestMailServers = defineOperation({
  summary: "The likely IMAP and SMTP servers for an address. It connects to none of them.",
  scope: "admin",
  input: z.object({ address }),
  run: async (input, { store }) => ({
    ...(await suggestServers(input.address)),
    presets: PROVIDERS.map((provider) => presetOf(provider, domainOf(input.address))),
    redirectUri: redirectUri(store.config),
  }),
});

export const connectMailbox = defineOperation({
  title: "Mailbox connected",
  summary: "Tests IMAP and SMTP with a password, and stores the mailbox if both work. It sends nothing.",
  scope: "admin",
  route: "POST /mailboxes",
  input: account.extend({ password: z.string().min(1).max(1000), smtpPassword: z.string().max(1000).optional() }),
  audit: ({ id, address, imap, smtp }) => ({ id, address, imap: imap.host, smtp: smtp.host }),
  async run({ password, smtpPassword, ...servers }, { store, actor }) {
    if (servers.id) requireVisible(actor, { mailboxId: servers.id }, "mailbox");
    const login = { type: "password", imap: password, smtp: smtpPassword || password } as const;
    return { id: (await connectAccount(store, { ...servers, login })).id };
  },
});

const signIn = account.extend({
  client: z.object({
    provider: z.enum(["google", "microsoft"]),
    clientId: z.string().trim().min(1).max(300),
    clientSecret: z.string().trim().max(1000).describe("Empty keeps the stored one"),
    tenant: z
      .string()
      .trim()
      .max(200)
      .default("")
      .describe("For Microsoft. Empty means the directory of the mailbox's domain"),
  }),
});
const pendingSignIn = signIn.extend({ state: z.string(), verifier: z.string(), expiresAt: z.number() });

/** One at a time for each person, sealed, since it holds the client's secret. */
const pendingFor = (actor: Actor) => defineSetting(`mailbox-sign-in:${actor.id}`, z.string().default(""));

export const startMailboxSignIn = defineOperation({
  summary: "Begins connecting a mailbox through Google or Microsoft. Returns the page on which to grant access.",
  scope: "admin",
  input: signIn,
  async run(input, { store, actor }) {
    const { id, client } = input;
    if (id) {
      const { login } = requireVisible(actor, await storedAccount(store, id), "mailbox");
      const stored = login?.type === "oauth" ? login.client : undefined;
      if (stored?.provider === client.provider && stored.clientId === client.clientId)
        client.clientSecret ||= stored.clientSecret;
    }
    if (client.provider === "microsoft")
      client.tenant ||= microsoftTenantOf(domainOf(input.imap.user) || domainOf(input.address));
    const pending = { ...input, state: newSecret(), verifier: newSecret(), expiresAt: Date.now() + 30 * MINUTE };
    await pendingFor(actor).set(store, store.vault.seal(JSON.stringify(pending)));
    return { url: signInUrl(store.config, client, input.address, pending.state, pending.verifier) };
  },
});

export const finishMailboxSignIn = defineOperation({
  title: "Mailbox signed in",
  summary: "Takes the code that Google or Microsoft sent back, tests IMAP and SMTP with it, and stores the mailbox.",
  scope: "admin",
  input: z.object({ state: z.string().max(200), code: z.string().max(10_000) }),
  audit: () => ({}),
  async run({ state, code }, { store, actor }) {
    const opened = store.vault.open(await pendingFor(actor).get(store));
    const pending = opened ? pendingSignIn.parse(JSON.parse(opened)) : undefined;
    if (pending?.state !== state || pending.expiresAt < Date.now()) {
      throw invalid(
        "sign-in-expired",
        "This sign-in has expired, was already used, or was begun by somebody else.",
        "Start it again.",
      );
    }
    await pendingFor(actor).set(store, "");
    const { client, verifier } = pending;
    const { accessToken, refreshToken } = await redeemCode(store.config, client, code, verifier);
    if (!refreshToken) throw accessEnded(client);
    const { id } = await connectAccount(store, {
      ...pending,
      accessToken,
      login: { type: "oauth", client, refreshToken },
    });
    return { id, isNew: !pending.id };
  },
});
