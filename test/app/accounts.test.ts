import { expect, onTestFinished, test, vi } from "vitest";
import { inviteFirstAdministrator } from "#features/accounts/join.ts";
import { credentials } from "#features/accounts/schema.ts";
import { identityProviderOf } from "#features/accounts/single-sign-on.ts";
import { DAY, MINUTE } from "#platform/base/time.ts";
import { authenticatorCode, startApi, tokenOf } from "../support/api.ts";
import { startIdentityProvider } from "../support/identity-provider.ts";
import { ADMINISTRATOR } from "../support/server.ts";

function skipAhead(time) {
  vi.setSystemTime(Date.now() + time);
  onTestFinished(() => void vi.useRealTimers());
}

test("an account needs a link, and each link works once", async () => {
  const app = await startApi();
  const stranger = { name: "Eve", email: "eve@example.com", password: "another long password" };
  expect((await app.client().auth("join", { ...stranger, token: tokenOf(app.firstLink) })).code).toBe("bad-link");
  expect((await app.client().auth("sign-up/email", stranger)).status).toBe(401);
  expect(await inviteFirstAdministrator(app.store)).toBeUndefined();

  const invite = async (email) =>
    (await app.admin.call("invitePerson", { email, role: "editor", mailboxIds: null })).body;
  const token = tokenOf((await invite(" Petr@Shop.example ")).link);
  const { error } = (await app.client().auth("join", { name: "Petr", password: "short", token })).body;
  expect(error.message).toBe("password: Use at least 10 characters.");
  const both = await Promise.all([1, 2].map(() => app.client().auth("join", { ...stranger, token })));
  expect(both.map(({ status }) => status).sort()).toEqual([200, 404]);
  expect((await app.admin.call("listAccounts")).body.people).toMatchObject([
    { email: ADMINISTRATOR.email, role: "administrator" },
    { email: "petr@shop.example", role: "editor" },
  ]);

  const [withdrawn, forgotten] = [await invite("a@shop.example"), await invite("b@shop.example")];
  await app.admin.call("withdrawInvitation", { id: withdrawn.id });
  expect((await app.client().auth("join", { ...stranger, token: tokenOf(withdrawn.link) })).code).toBe("bad-link");
  skipAhead(8 * DAY);
  expect((await app.client().auth("join", { ...stranger, token: tokenOf(forgotten.link) })).code).toBe("bad-link");
  skipAhead(23 * DAY);
  expect((await app.admin.call("myAccount")).code).toBe("signed-out");
});

test("two administrators who demote each other at once leave one", async () => {
  const app = await startApi();
  const [{ id }] = (await app.admin.call("listAccounts")).body.people;
  expect((await app.admin.call("removeAccount", { id })).code).toBe("last-administrator");
  const petr = await app.colleague("Petr", "administrator");
  const demote = { role: "viewer", mailboxIds: null };
  await Promise.all([
    app.admin.call("setAccess", { id: petr.id, ...demote }),
    petr.call("setAccess", { id, ...demote }),
  ]);
  expect((await app.call("listAccounts")).people.map(({ role }) => role).sort()).toEqual(["administrator", "viewer"]);
});

test("a token has its scopes at most, follows its owner's access, and ends with them", async () => {
  const app = await startApi();
  await app.receive({ subject: "Hello" });
  const petr = await app.colleague("Petr", "approver");
  const make = (who, scopes, days = 90) => who.call("createApiToken", { name: "Script", scopes, days });
  expect((await make(petr, ["admin"])).code).toBe("beyond-own-rights");
  const reader = (await make(petr, ["read"], 1)).body;
  const approver = app.bearer((await make(petr, ["read", "approve"])).body.secret);
  const pause = (who) => who.send("PUT", "/api/v1/sending", { paused: true });
  expect((await pause(app.bearer(reader.secret))).status).toBe(403);
  expect((await make(approver, ["read"])).status).toBe(403);
  expect((await pause(approver)).status).toBe(200);
  expect((await approver.get("/api/v1/messages")).body.total).toBe(1);
  expect(JSON.stringify((await petr.call("myAccount")).body)).not.toContain(reader.secret);

  const manager = (await make(app.admin, ["read", "admin"])).body;
  const invitation = { email: "eve@example.com", role: "approver", mailboxIds: null };
  expect((await app.bearer(manager.secret).call("invitePerson", invitation)).code).toBe("beyond-own-rights");
  expect((await petr.call("revokeApiToken", { id: manager.id })).status).toBe(404);
  await app.admin.call("revokeApiToken", { id: manager.id });
  expect((await app.bearer(manager.secret).get("/api/v1/messages")).code).toBe("bad-token");

  await app.admin.call("setAccess", { id: petr.id, role: "viewer", mailboxIds: [] });
  expect((await pause(approver)).status).toBe(403);
  expect((await approver.get("/api/v1/messages")).body.total).toBe(0);
  skipAhead(2 * DAY);
  expect((await app.bearer(reader.secret).get("/api/v1/messages")).status).toBe(401);
  await app.admin.call("removeAccount", { id: petr.id });
  expect([(await approver.get("/api/v1/messages")).status, (await petr.call("myAccount")).status]).toEqual([401, 401]);
});

test("with two-factor login a password alone opens nothing, even a recovered one", async () => {
  const app = await startApi();
  const petr = await app.colleague("Petr", "approver");
  const { totpURI, backupCodes } = (await petr.auth("two-factor/enable", petr.account)).body;
  const code = (ahead = 0) => ({ code: authenticatorCode(new URL(totpURI).searchParams.get("secret"), ahead) });
  expect((await petr.auth("two-factor/verify-totp", code())).status).toBe(200);

  const { link } = (await app.admin.call("recoverAccount", { id: petr.id })).body;
  const account = { ...petr.account, password: "a brand new password" };
  const phone = app.client();
  expect((await phone.auth("join", { ...account, token: tokenOf(link) })).body.twoFactorRedirect).toBe(true);
  expect([(await phone.call("myAccount")).status, (await petr.call("myAccount")).status]).toEqual([401, 401]);
  expect((await phone.auth("two-factor/verify-backup-code", { code: "wrong-guess" })).code).toBe("wrong-code");
  await phone.auth("two-factor/verify-backup-code", { code: backupCodes[0] });
  expect((await phone.call("myAccount")).body.twoFactor).toBe(true);

  const laptop = app.client();
  await laptop.auth("sign-in/email", account);
  expect((await laptop.auth("two-factor/verify-backup-code", { code: backupCodes[0] })).code).toBe("wrong-code");
  await laptop.auth("two-factor/verify-totp", code(1));
  await laptop.auth("change-password", { currentPassword: account.password, newPassword: "yet another password" });
  expect([(await laptop.call("myAccount")).status, (await phone.call("myAccount")).status]).toEqual([200, 401]);

  const { items } = (await app.admin.call("listAudit")).body;
  expect(
    items
      .filter(({ actor }) => actor.name === "Petr")
      .map(({ action }) => action)
      .reverse(),
  ).toEqual(["join", "switchOnTwoFactor", "changePassword", "signInWithBackupCode", "signIn", "changePassword"]);
});

test("an authenticator's code works once, even when it is sent twice at the same moment", async () => {
  const app = await startApi();
  const { totpURI } = (await app.admin.auth("two-factor/enable", ADMINISTRATOR)).body;
  const key = new URL(totpURI).searchParams.get("secret");
  const [first, next] = [authenticatorCode(key), authenticatorCode(key, 1)];
  const enter = (device, code) => device.auth("two-factor/verify-totp", { code });
  expect((await enter(app.admin, first)).status).toBe(200);

  const devices = [app.client(), app.client()];
  for (const device of devices) await device.auth("sign-in/email", ADMINISTRATOR);
  expect((await enter(devices[0], first)).code).toBe("code-used");
  // A try that fails for another reason does not use the code up.
  expect((await enter(app.client(), next)).code).toBe("sign-in-ended");
  await Promise.all(devices.map((device) => enter(device, next)));
  const accounts = await Promise.all(devices.map((device) => device.call("myAccount")));
  expect(accounts.map(({ status }) => status).sort()).toEqual([200, 401]);
});

test("after the secret is lost, a second factor that cannot be read says how to get back in", async () => {
  const app = await startApi();
  const { totpURI } = (await app.admin.auth("two-factor/enable", ADMINISTRATOR)).body;
  const code = (ahead = 0) => ({ code: authenticatorCode(new URL(totpURI).searchParams.get("secret"), ahead) });
  await app.admin.auth("two-factor/verify-totp", code());
  app.env.SORTROOM_SECRET = "another secret";
  await app.restart();
  const alena = app.client();
  await alena.auth("sign-in/email", ADMINISTRATOR);
  expect((await alena.auth("two-factor/verify-totp", code(1))).body.error.remedy).toContain("--two-factor");
  await app.call("recoverAccount", { id: (await app.call("listAccounts")).people[0].id, twoFactor: true });
  await alena.auth("sign-in/email", ADMINISTRATOR);
  expect((await alena.call("myAccount")).body.twoFactor).toBe(false);
});

test("guessing stops after ten tries, whatever the forwarding header claims, and the owner still gets in", async () => {
  const app = await startApi({ env: { SORTROOM_PROXIES: "10.0.0.0/8" } });
  const signIn = (from, forwardedFor, password = ADMINISTRATOR.password) =>
    app.client({ from }).auth("sign-in/email", { ...ADMINISTRATOR, password }, { "x-forwarded-for": forwardedFor });
  const guesses = await Promise.all(
    Array.from({ length: 12 }, (_, n) => signIn("192.0.2.66", `198.51.100.${n}`, "a wrong guess")),
  );
  expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect((await signIn("::ffff:10.0.0.2", "198.51.100.99, 192.0.2.66")).code).toBe("too-many-attempts");
  expect((await signIn("10.0.0.2", "192.0.2.7")).status).toBe(200);
  skipAhead(16 * MINUTE);
  expect((await signIn("192.0.2.66", "")).status).toBe(200);
});

test("behind a TLS proxy the session is a secure cookie, and only our own pages can use it", async () => {
  const app = await startApi({ env: { SORTROOM_URL: "https://mail.shop.example" } });
  const alena = app.client();
  const ours = { origin: "https://mail.shop.example", host: "127.0.0.1:3000" };
  const { response } = await alena.auth("sign-in/email", ADMINISTRATOR, ours);
  expect(response.headers.get("set-cookie")).toMatch(/^__Secure-.*HttpOnly; Secure; SameSite=Lax/);
  const rename = async (headers) => (await alena.send("POST", "/api/call/renameMe", { name: "A" }, headers)).status;
  expect(await rename(ours)).toBe(200);
  for (const foreign of [
    { origin: "https://blog.shop.example" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
  ]) {
    expect(await rename(foreign)).toBe(403);
    expect((await alena.auth("sign-out", {}, foreign)).status).toBe(403);
  }
  await alena.auth("sign-out");
  expect(await rename(ours)).toBe(401);
});

async function startWithProvider() {
  const provider = await startIdentityProvider();
  const app = await startApi({ env: provider.env });
  async function signIn(claims, next = "/flows") {
    provider.claims = claims;
    const browser = app.client();
    const start = await browser.get(`/api/auth/oidc?${new URLSearchParams({ next })}`);
    const granted = await fetch(start.response.headers.get("location"), { redirect: "manual" });
    const end = await browser.get(granted.headers.get("location"));
    return { at: end.response.headers.get("location"), ...(await browser.call("myAccount")).body };
  }
  return { provider, app, signIn };
}

const refused = (why) => ({ at: expect.stringMatching(`^/sign-in.*error=${why}`), error: { code: "signed-out" } });

test("the identity provider lets in invited and known addresses that it has verified, and nobody else", async () => {
  const { provider, app, signIn } = await startWithProvider();
  provider.down = true;
  expect((await app.client().get("/api/auth/oidc")).response.headers.get("location")).toContain("provider_unreachable");
  provider.down = false;

  await app.admin.call("invitePerson", { email: "petr@shop.example", role: "editor", mailboxIds: null });
  const petr = { email: "Petr@shop.example", name: "Petr Novák", email_verified: true };
  expect(await signIn({ email: "eve@example.com", email_verified: true })).toMatchObject(refused("signup_disabled"));
  expect(await signIn({ ...petr, email_verified: false })).toMatchObject(refused("address_unverified"));
  expect(await signIn({ ...petr, aud: "another-app" })).toMatchObject(refused("unable_to_get_user_info"));
  expect(await signIn({ email: ADMINISTRATOR.email })).toMatchObject(refused("address_unverified"));
  expect(await signIn(petr)).toMatchObject({ at: "/flows", name: "Petr Novák", role: "editor", hasPassword: false });
  expect(await signIn({ email: ADMINISTRATOR.email, email_verified: true }, "//example.com")).toMatchObject({
    at: "/",
    role: "administrator",
  });
  expect(JSON.stringify(await app.store.db.select().from(credentials))).not.toContain("provider-access-token");
  expect((await app.call("listAudit")).items[0]).toMatchObject({ action: "signIn", details: { through: "Shop ID" } });
});

test("Microsoft Entra vouches for an address by xms_edov, and without that claim the refusal names the cause", async () => {
  const { app, signIn } = await startWithProvider();
  await app.admin.call("invitePerson", { email: "petr@shop.example", role: "editor", mailboxIds: null });
  const petr = { tid: "a-tenant", email: "petr@shop.example", preferred_username: "petr@shop.example", name: "Petr" };
  for (const claims of [petr, { ...petr, xms_edov: false }, { ...petr, xms_edov: "0" }])
    expect(await signIn(claims)).toMatchObject(refused("address_unverified"));
  expect(await signIn({ ...petr, xms_edov: true })).toMatchObject({ at: "/flows", role: "editor" });
  expect(await signIn({ ...petr, email: ADMINISTRATOR.email, xms_edov: "1" })).toMatchObject({ role: "administrator" });

  const env = { SORTROOM_OIDC_ISSUER: "https://login.microsoftonline.com/common/v2.0", SORTROOM_OIDC_CLIENT_ID: "id" };
  expect(() => identityProviderOf(env)).toThrow("Directory (tenant) ID");
});
