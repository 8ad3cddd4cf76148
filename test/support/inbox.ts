import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";
import { startBrowser } from "./browser.ts";
import { startImapServer } from "./imap-server.ts";
import { mailFrom, OUR_ADDRESS } from "./mail.ts";
import { sortingInto, startModelServer } from "./model-server.ts";
import { startSmtpServer } from "./smtp-server.ts";

const SHOP = {
  format: 1,
  name: "Shop",
  start: "sort",
  steps: {
    sort: {
      kind: "classify",
      categories: {
        refund: { keywords: ["refund"], next: "refund-reply" },
        hours: { keywords: ["open"], next: "hours-reply" },
        invoice: { keywords: ["invoice"], next: "to-accounts" },
        wholesale: { keywords: ["wholesale"], next: "tell-sales" },
        advice: { keywords: ["advice"], next: "open-case" },
      },
    },
    "refund-reply": { kind: "reply", template: "Hello {{ sender.name }}, your refund is on its way." },
    "hours-reply": { kind: "reply", template: "We are open from 9 to 5." },
    "to-accounts": { kind: "forward", to: "accounts@shop.example" },
    "tell-sales": { kind: "webhook", url: "https://sales.shop.example/leads", send: "after-approval" },
    "open-case": { kind: "agent", instructions: "Help the customer.", servers: ["shop"] },
  },
};

/** A keyword that has not yet proved right is checked by the model. */
function agreeWithKeywords({ user }) {
  const [category = "none of these"] =
    Object.entries(SHOP.steps.sort.categories).find(([, { keywords }]) =>
      new RegExp(`\\b${keywords[0]}\\b`, "i").test(user),
    ) ?? [];
  return sortingInto(category);
}

const TOKEN = "a-token-that-only-the-inbox-tests-use";
const PATIENTLY = { interval: 25, timeout: 30_000 };

/** A shop's inbox in the browser, between a mail server and a scripted model. One serves a whole test file. */
export async function startInbox(options = {}) {
  const folder = mkdtempSync(join(tmpdir(), "sortroom-flow-"));
  writeFileSync(join(folder, "flow.json"), JSON.stringify(SHOP));
  const [imap, smtp, model] = await Promise.all([
    startImapServer(),
    startSmtpServer(),
    startModelServer(agreeWithKeywords),
  ]);
  const env = {
    SORTROOM_ADDRESS: OUR_ADDRESS,
    SORTROOM_IMAP_URL: imap.url(),
    SORTROOM_SMTP_URL: smtp.url,
    SORTROOM_API_TOKEN: TOKEN,
    ...model.env,
  };
  const app = await startBrowser({ env, args: ["--flow", join(folder, "flow.json")], ...options });
  await vi.waitUntil(async () => (await fetch(`${app.url}/api/health`)).ok, PATIENTLY);

  const addressOf = (name) => `${name.toLowerCase()}@example.com`;
  const conversationWith = async (name) => {
    const [row] = (await app.call("listConversations", { address: addressOf(name) })).items;
    return row && app.call("getConversation", { id: row.id });
  };
  return {
    ...app,
    imap,
    smtp,
    model,
    conversationWith,
    sentTo: (name) => smtp.received.filter(({ to }) => to === addressOf(name)),
    /** A token's approval has no undo time to wait out. */
    approveAtOnce: (draft) =>
      fetch(`${app.url}/api/v1/drafts/${draft.id}/approve`, {
        method: "POST",
        headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
        body: JSON.stringify(draft),
      }),
    /** Delivers a customer's mail, and gives its conversation once the flow has come to rest. */
    async receive(name, text, more = {}) {
      const source = mailFrom({ from: `${name} <${addressOf(name)}>`, subject: `From ${name}`, text, ...more });
      const before = (await conversationWith(name))?.latestMessageId;
      await imap.deliver(source);
      const conversation = await vi.waitUntil(async () => {
        const found = await conversationWith(name);
        return found && found.latestMessageId !== before && found.place !== "waiting" && found;
      }, PATIENTLY);
      return { ...conversation, messageId: source.messageId };
    },
    async open({ id }, page = app.page) {
      // Newest first, so that a test's last mail is at the top and its earlier ones follow.
      await page.goto(`/inbox?conversation=${id}&sort=newest`);
      await page.locator("li a[aria-current]").waitFor({ state: "attached" });
      await page.locator("article").first().waitFor();
    },
    /** Closes whatever a test left waiting, so that the next one starts with an empty inbox. */
    async clear() {
      await app.page.goto("about:blank");
      const { items } = await app.call("listConversations", { limit: 1000 });
      for (const { id, place } of items)
        if (["approval", "person", "problem"].includes(place)) await app.call("closeConversation", { id });
    },
    async stop() {
      await app.stop();
      await Promise.all([imap.stop(), smtp.stop(), model.stop()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Starts one inbox for the enclosing tests. Each of them finds it empty, and fails on an error in any page. */
export function withInbox(prepare) {
  let app = null;
  beforeAll(async () => {
    app = await startInbox();
    await prepare(app);
  });
  afterEach(async () => {
    await app.clear();
    expect(app.errors).toEqual([]);
  });
  afterAll(() => app?.stop());
}

export const draftOn = (page) => page.getByRole("textbox", { name: /Text of the draft|Text konceptu/ });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const heading = (page, name) => page.getByRole("heading", { name, level: 2 }).waitFor();
