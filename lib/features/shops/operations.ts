import { eq, isNotNull } from "drizzle-orm";
import { z } from "zod";
import { defineOperation, wholeList } from "#core/operations/operation.ts";
import { chosenMailboxes, mailboxChoice } from "#features/sharing/choice.ts";
import { storeSecret } from "#features/tables/stored-secrets.ts";
import { isSortroomError, notFound } from "#platform/base/errors.ts";
import { httpSecrets } from "#platform/net/schema.ts";
import { anyOrder } from "./ask-shop.ts";
import { nameTaken } from "./problems.ts";
import { shopsServing } from "./shops.ts";
import { VENDOR_NAMES, VENDORS, type VendorName } from "./vendors/index.ts";

export const listShops = defineOperation({
  summary: "Lists the connected shops, without their keys.",
  scope: "admin",
  route: "GET /shops",
  input: z.object({}),
  async run(_input, { store }) {
    const keys = await store.db.select().from(httpSecrets).where(isNotNull(httpSecrets.shop));
    const readable = keys.flatMap(({ name, sealed }) => (store.vault.open(sealed) === null ? [] : name));
    const shops = await shopsServing(store, null);
    return wholeList(shops.map((shop) => ({ ...shop, readable: readable.includes(shop.name) })));
  },
});

const keyPart = z
  .string()
  .trim()
  .max(1000)
  .regex(/^[!-9;-~]*$/, "A key is one word with no accents; copy it again");

export const connectShop = defineOperation({
  title: "Shop connected",
  summary:
    "Stores a shop's address and key, which is never shown again. With `replace`, it changes the shop of that name.",
  scope: "admin",
  route: "POST /shops",
  input: z
    .object({
      name: z.string().trim().min(1).max(100),
      vendor: z.enum(VENDOR_NAMES),
      url: z.string().trim().max(2000).default(""),
      keyId: keyPart.default("").describe("Shopify's client ID, or WooCommerce's consumer key"),
      key: keyPart.min(1),
      replace: z.boolean().default(false),
      mailboxIds: mailboxChoice.optional(),
    })
    .transform((input, check) => {
      const { withId, alone } = VENDORS[input.vendor].signIn;
      const [signIn, url] = [(input.keyId && withId) || alone, addressOf(input.vendor, input.url)];
      if (!url) check.addIssue({ code: "custom", path: ["url"], message: "Write an address such as shop.example.com" });
      if (!signIn)
        check.addIssue({ code: "custom", path: ["keyId"], message: "This shop's key has two parts; enter both" });
      if (!url || !signIn) return z.NEVER;
      return { ...input, url, signIn, key: signIn === withId ? `${input.keyId}:${input.key}` : input.key };
    }),
  audit: ({ name, url }) => ({ name, host: new URL(url).host }),
  async run({ name, vendor, url, signIn, key, replace, mailboxIds: given }, call) {
    const { store } = call;
    const [earlier] = await store.db.select().from(httpSecrets).where(eq(httpSecrets.name, name));
    if (earlier && !(replace && earlier.shop)) throw nameTaken(name);
    const mailboxIds = await chosenMailboxes(call, given, earlier);
    await storeSecret(
      store,
      { name, host: new URL(url).host, ...signIn, shop: { vendor, url }, mailboxIds },
      key,
      earlier,
    );
    return { name, vendor, url };
  },
});

function addressOf(vendor: VendorName, typed: string): string | undefined {
  const { url: usual = "", pasted } = VENDORS[vendor];
  const text = typed || usual;
  const url = URL.parse(text.includes("://") ? text : `https://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  const address = pasted.reduce((so, [part, instead]) => so.replace(part, instead), url.origin + url.pathname);
  return address.replace(/\/+$/, "");
}

export const testShop = defineOperation({
  summary: "Asks a shop for one of its latest orders, and returns it as a flow would get it, or the problem.",
  scope: "admin",
  route: "POST /shops/:name/test",
  input: z.object({ name: z.string() }),
  async run({ name }, { store }) {
    const shop = (await shopsServing(store, null)).find((one) => one.name === name);
    if (!shop) throw notFound("shop");
    try {
      return { order: (await anyOrder(store, shop)) ?? null, problem: null };
    } catch (error) {
      if (!isSortroomError(error)) throw error;
      return { order: null, problem: error.problem };
    }
  },
});
