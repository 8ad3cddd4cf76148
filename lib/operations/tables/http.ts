import { eq } from "drizzle-orm";
import { z } from "zod";
import { httpSecrets } from "../../db/schema/lookups.ts";
import { hostFrom } from "../../net/addresses.ts";
import { allowedHosts, environmentHosts } from "../../net/allowed-hosts.ts";
import { ownSigningKey } from "../../net/secrets.ts";
import { defineOperation } from "../operation.ts";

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
    const rows = await store.db.select().from(httpSecrets).orderBy(httpSecrets.name);
    return {
      hosts: await allowedHosts.get(store),
      environmentHosts: environmentHosts(store),
      secrets: rows.map(({ sealed, ...secret }) => ({ ...secret, readable: store.vault.open(sealed) !== null })),
    };
  },
});

export const allowHost = defineOperation({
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
    })
    .refine(({ use, header }) => use !== "header" || header, "Name the header that carries the secret")
    .refine(
      ({ use, value }) => use === "basic" || use === "signing" || /^[ -~]+$/.test(value),
      "A token is one line with no accents; copy it again",
    )
    .refine(({ use, value }) => use !== "basic" || value.includes(":"), "Write it as name:password"),
  audit: ({ name, host }) => ({ name, host }),
  async run({ name, host, use, header = null, value }, { store }) {
    const secret = { host, use, header, sealed: store.vault.seal(value), updatedAt: Date.now() };
    await store.db
      .insert(httpSecrets)
      .values({ name, ...secret })
      .onConflictDoUpdate({ target: httpSecrets.name, set: secret });
    await store.publish("settings", "http-secrets");
    return { name, host };
  },
});

export const deleteSecret = defineOperation({
  summary: "Deletes a stored secret. Steps that use it then fail, and their mail goes to a person.",
  scope: "admin",
  input: z.object({ name: z.string() }),
  audit: ({ name }) => ({ name }),
  async run({ name }, { store }) {
    await store.db.delete(httpSecrets).where(eq(httpSecrets.name, name));
    await store.publish("settings", "http-secrets");
    return { deleted: true };
  },
});

export const showSigningKey = defineOperation({
  summary: "Returns the key with which a host can verify the webhooks that name no signing secret.",
  scope: "admin",
  input: z.object({ host }),
  audit: ({ host }) => ({ host }),
  run: async ({ host }, { store }) => ({ host, key: ownSigningKey(store, host) }),
});
