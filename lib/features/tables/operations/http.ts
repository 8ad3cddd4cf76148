import { eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { sharingByName } from "#features/sharing/by-name.ts";
import { chosenMailboxes, mailboxChoice } from "#features/sharing/choice.ts";
import { nameTaken } from "#features/shops/problems.ts";
import { notFound } from "#platform/base/errors.ts";
import { hostFrom } from "#platform/net/addresses.ts";
import { allowedHosts, environmentHosts } from "#platform/net/allowed-hosts.ts";
import { httpSecrets } from "#platform/net/schema.ts";
import { ownSigningKey } from "#platform/net/secrets.ts";
import { changeSecrets, requireNoTableUses, storeSecret } from "../stored-secrets.ts";

const host = z
  .string()
  .max(2000)
  .transform(hostFrom)
  .pipe(z.string("Write a host such as erp.example.com, or 192.168.1.20:8080"));

export const httpSettings = defineOperation({
  summary: "Lists the allowed private hosts, and the stored secrets without their values.",
  scope: "admin",
  input: z.object({}),
  async run(_input, { store }) {
    const rows = await store.db.select().from(httpSecrets).where(isNull(httpSecrets.shop)).orderBy(httpSecrets.name);
    return {
      hosts: await allowedHosts.get(store),
      environmentHosts: environmentHosts(store),
      secrets: rows.map(({ sealed, shop: _shop, tokenPath: _path, ...secret }) => ({
        ...secret,
        readable: store.vault.open(sealed) !== null,
      })),
    };
  },
});

export const allowHost = defineOperation({
  title: "Allowed hosts changed",
  summary: "Lets flows and tables reach a host on a private network, or stops them.",
  scope: "admin",
  input: z.object({ host, allowed: z.boolean().default(true) }),
  audit: (input) => input,
  run: ({ host, allowed }, { store }) =>
    store.transaction(async () => {
      const others = (await allowedHosts.get(store)).filter((one) => one !== host);
      const hosts = allowed ? [...others, host].sort() : others;
      await allowedHosts.set(store, hosts);
      return { hosts };
    }, "allowed-hosts"),
});

export const saveSecret = defineOperation({
  title: "Secret saved",
  summary: "Stores a secret for one host, replacing any of that name. Its value is never shown again.",
  scope: "admin",
  input: z
    .object({
      name: z.string().trim().min(1).max(100),
      host,
      use: z.enum(["bearer", "basic", "header", "signing"]).default("bearer"),
      header: z
        .string()
        .trim()
        .regex(/^[\w-]{1,100}$/, "Write a header's name, such as X-Api-Key")
        .optional(),
      value: z.string().trim().min(1).max(8000),
      mailboxIds: mailboxChoice.optional(),
    })
    .refine(({ use, header }) => use !== "header" || header, {
      error: "Name the header that carries the secret",
      path: ["header"],
    })
    .refine(({ use, value }) => use === "basic" || use === "signing" || /^[ -~]+$/.test(value), {
      error: "A token is one line with no accents; copy it again",
      path: ["value"],
    })
    .refine(({ use, value }) => use !== "basic" || value.includes(":"), {
      error: "Write it as name:password",
      path: ["value"],
    }),
  audit: ({ name, host }) => ({ name, host }),
  async run({ name, host, use, header, value, mailboxIds: given }, call) {
    const { store } = call;
    const [earlier] = await store.db.select().from(httpSecrets).where(eq(httpSecrets.name, name));
    if (earlier?.shop) throw nameTaken(name);
    const mailboxIds = await chosenMailboxes(call, given, earlier);
    await storeSecret(store, { name, host, use, header, mailboxIds }, value, earlier);
    return { name, host };
  },
});

export const shareSecret = sharingByName(
  { title: "A secret’s mailboxes chosen", summary: "Sets the mailboxes whose flows and editors may use a secret." },
  async (store, name, mailboxIds) => {
    const changed = await changeSecrets(store, () =>
      store.db
        .update(httpSecrets)
        .set({ mailboxIds })
        .where(eq(httpSecrets.name, name))
        .returning({ name: httpSecrets.name }),
    );
    if (changed.length === 0) throw notFound("secret");
    return { name, mailboxIds };
  },
);

export const deleteSecret = defineOperation({
  title: "Secret deleted",
  summary: "Deletes a stored secret, unless a flow or a table uses it.",
  scope: "admin",
  input: z.object({ name: z.string() }),
  audit: ({ name }) => ({ name }),
  async run({ name }, { store }) {
    await requireNoTableUses(store, name);
    await changeSecrets(store, () => store.db.delete(httpSecrets).where(eq(httpSecrets.name, name)));
    return { deleted: true };
  },
});

export const showSigningKey = defineOperation({
  title: "Signing key shown",
  summary: "Returns the key with which a host can verify the webhooks that name no signing secret.",
  scope: "admin",
  input: z.object({ host }),
  audit: ({ host }) => ({ host }),
  run: async ({ host }, { store }) => ({ host, key: ownSigningKey(store, host) }),
});
