import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { invitations } from "#features/accounts/schema.ts";
import { createConfig } from "#platform/base/config.ts";
import { MINUTE } from "#platform/base/time.ts";
import { dialect } from "#platform/db/dialect.ts";
import { openStore } from "#platform/db/store.ts";
import { createApi } from "#server/http/api.ts";
import { startApi, tokenOf } from "../support/api.ts";
import { CALLBACK, oauthClient } from "../support/assistant.ts";

const NEWCOMER = { name: "Eve", password: "a long enough password" };

function skipAhead(time) {
  vi.setSystemTime(Date.now() + time);
  onTestFinished(() => void vi.useRealTimers());
}

test.each([
  ["removed", "removeAccount", {}],
  ["demoted", "setAccess", { role: "editor", mailboxIds: null }],
])("the links that an administrator made end when they are %s", async (_how, operation, input) => {
  const app = await startApi();
  const [petr, bara] = [await app.colleague("Petr", "administrator"), await app.colleague("Bara", "viewer")];
  const invite = (who, email) => who.call("invitePerson", { email, role: "viewer", mailboxIds: null });
  const beforeUpgrade = await invite(petr, "old@example.com");
  await app.store.db.update(invitations).set({ invitedBy: null });
  const { secret } = (await petr.call("createApiToken", { name: "Script", scopes: ["read", "admin"] })).body;
  const links = [
    beforeUpgrade,
    await invite(petr, "eve@example.com"),
    await invite(app.bearer(secret), "ida@example.com"),
    await petr.call("recoverAccount", { id: bara.id }),
    await invite(app.admin, "olga@example.com"),
  ];
  await app.admin.call("setAccess", { id: bara.id, role: "approver", mailboxIds: null });
  expect((await app.admin.call("listAccounts")).body.invitations).toHaveLength(4);

  await app.admin.call(operation, { id: petr.id, ...input });
  const joined = [];
  for (const { body } of links)
    joined.push((await app.client().auth("join", { ...NEWCOMER, token: tokenOf(body.link) })).status);
  expect(joined).toEqual([404, 404, 404, 404, 200]);
});

test("a recovered password ends the account's tokens and assistants, and nobody else's", async () => {
  const app = await startApi();
  const petr = await app.colleague("Petr", "editor");
  const assistant = await oauthClient(app);
  async function keysOf(person) {
    const { secret } = (await person.call("createApiToken", { name: "Script", scopes: ["read"] })).body;
    const { refresh_token } = await assistant.tokens({ person });
    return async () => [
      (await app.bearer(secret).get("/api/v1/messages")).status,
      (await assistant.refresh(refresh_token)).status,
    ];
  }
  const [his, hers] = [await keysOf(petr), await keysOf(app.admin)];
  const { link } = (await app.admin.call("recoverAccount", { id: petr.id })).body;
  await app.client().auth("join", { password: NEWCOMER.password, token: tokenOf(link) });
  expect([await his(), await hers()]).toEqual([
    [401, 400],
    [200, 200],
  ]);
});

test("an open page hears of each change to its access, also from another process", async () => {
  const app = await startApi();
  const petr = await app.colleague("Petr", "approver");
  const other =
    dialect === "postgres" ? await openStore(createConfig(app.dataDir, app.store.config.url, app.env)) : null;
  onTestFinished(() => other?.close());
  // Without its heartbeat, a stream ends only by being told.
  vi.useFakeTimers({ toFake: ["setInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  async function openPage() {
    const browser = app.client();
    const { response } = await browser.auth("sign-in/email", petr.account);
    const cookie = response.headers.getSetCookie().map((line) => line.split(";")[0]);
    const stream = await createApi(other ?? app.store).request("/api/events", {
      headers: { cookie: cookie.join("; ") },
    });
    const events = stream.body.pipeThrough(new TextDecoderStream()).values();
    await events.next();
    return { browser, events, ended: () => Array.fromAsync(events) };
  }

  const first = await openPage();
  await app.admin.call("setAccess", { id: petr.id, role: "viewer", mailboxIds: [] });
  while (!(await first.events.next()).value.includes('"accounts"'));
  expect((await first.browser.call("myAccount")).body).toMatchObject({ role: "viewer", mailboxIds: [] });
  await first.browser.auth("sign-out");
  await first.ended();

  const second = await openPage();
  await petr.auth("change-password", { currentPassword: petr.account.password, newPassword: petr.account.password });
  await second.ended();

  const third = await openPage();
  await app.admin.call("removeAccount", { id: petr.id });
  await third.ended();
});

test("two windows of the official client that refresh one token at once both stay connected", async () => {
  const app = await startApi();
  const registered = await oauthClient(app);
  const first = await registered.tokens();
  const api = createApi(app.store);
  async function openWindow() {
    const issuer = app.store.config.url;
    let tokens = { ...first, issuer };
    const authProvider = {
      redirectUrl: CALLBACK,
      clientMetadata: { redirect_uris: [CALLBACK] },
      clientInformation: () => ({ client_id: registered.client_id, issuer }),
      tokens: () => tokens,
      saveTokens: (fresh) => {
        tokens = fresh;
      },
      saveCodeVerifier() {},
      redirectToAuthorization() {},
    };
    const client = new Client({ name: "Test", version: "1" }, { versionNegotiation: { mode: "auto" } });
    const fetch = async (url, init) => api.request(url, init);
    await client.connect(
      new StreamableHTTPClientTransport(new URL("/mcp", app.store.config.url), { authProvider, fetch }),
    );
    onTestFinished(() => client.close());
    return () => client.callTool({ name: "list_waiting", arguments: {} });
  }
  const [one, other] = [await openWindow(), await openWindow()];
  for (const wait of [11 * MINUTE, 60 * MINUTE]) {
    skipAhead(wait);
    const results = await Promise.all([one(), one(), other()]);
    expect(results.filter(({ isError }) => isError)).toEqual([]);
  }
  expect((await app.admin.call("listAssistants")).body.items).toMatchObject([{ calls: 6 }]);
});
