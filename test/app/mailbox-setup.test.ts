import { describe, expect, onTestFinished, test } from "vitest";
import { toSmtpAccount } from "#core/mailboxes/accounts.ts";
import { mailboxAccounts } from "#core/mailboxes/schema.ts";
import { STARTERS, starterFlow } from "#features/flows/starters.ts";
import { suggestServers } from "#features/mailbox-setup/suggest.ts";
import { startApp } from "../support/app.ts";
import { DEAD_PORT } from "../support/dead-port.ts";
import { lacksDovecot, startDovecot } from "../support/dovecot.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { MAILBOX } from "../support/mail-account.ts";
import { appOn, DRAFTS_A_REPLY, eventually, serverFor } from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";
import { endWaits } from "../support/timers.ts";
import { OAUTH_CLIENT, startTokenServer } from "../support/token-server.ts";

const SECOND_ADDRESS = "sales@shop.example";
const local = (port, user = SECOND_ADDRESS) => ({ host: "127.0.0.1", port, tls: false, user });
const codeOf = (attempt) =>
  attempt.then(
    () => "no problem",
    (error) => error.problem?.code ?? error,
  );

describe("the address suggests servers", () => {
  const dns = (mx, srv = {}) => ({
    resolveMx: async () => mx.map((exchange, priority) => ({ exchange, priority })),
    resolveSrv: async (name) => srv[name] ?? Promise.reject(new Error("ENOTFOUND")),
  });

  test.each([
    ["jana@email.cz", [], "imap.seznam.cz"],
    ["help@shop.cz", ["aspmx.l.google.com"], "imap.gmail.com"],
    ["help@shop.cz", ["shop-cz.mail.protection.outlook.com"], "outlook.office365.com"],
    ["help@shop.cz", ["mx.notgoogle.com", "aspmx.l.google.com"], "imap.shop.cz"],
  ])("%s with MX %j", async (address, mx, host) => {
    expect((await suggestServers(address, dns(mx))).imap).toEqual({ host, port: 993, tls: true });
  });

  test("by SRV records, leaving out a service that is not offered", async () => {
    const srv = {
      "_imaps._tcp.shop.cz": [{ name: "", port: 0, priority: 0 }],
      "_imap._tcp.shop.cz": [{ name: "in.host.cz", port: 143, priority: 0 }],
      "_submission._tcp.shop.cz": [{ name: "out.host.cz", port: 587, priority: 0 }],
    };
    expect(await suggestServers("help@shop.cz", dns([], srv))).toMatchObject({
      source: "dns",
      imap: { host: "in.host.cz", port: 143, tls: false },
      smtp: { host: "out.host.cz", port: 587, tls: false },
    });
  });

  test("a provider's limits follow its host, and only loopback goes unencrypted", () => {
    const account = (host, user) => toSmtpAccount({ host, port: 587, tls: false, user, secret: { password: "x" } });
    expect(account("smtp.office365.com", "a@shop.cz")).toMatchObject({
      security: "starttls",
      perMinute: 30,
      connections: 2,
    });
    expect(account("smtp.gmail.com", "a@gmail.com").perDay).toBe(500);
    expect(account("smtp.gmail.com", "a@shop.cz").perDay).toBe(2000);
    expect(account("127.0.0.1.shop.cz", "a").security).toBe("starttls");
  });
});

async function withSecondMailbox() {
  const imap = await serverFor();
  const app = await appOn(imap);
  const account = {
    address: SECOND_ADDRESS,
    imap: local(imap.port),
    smtp: local(app.smtp.port),
    password: MAILBOX.password,
  };
  return { imap, app, account };
}

test("connecting names what is wrong, and stores nothing until both servers work", async () => {
  const { imap, app, account } = await withSecondMailbox();
  const strict = await startSmtpServer({ password: "another" });
  onTestFinished(strict.stop);
  const attempt = (changes) => codeOf(app.call("connectMailbox", { ...account, ...changes }));

  expect(await attempt({ password: "wrong" })).toBe("login-refused");
  expect(await attempt({ imap: local(DEAD_PORT) })).toBe("server-unreachable");
  expect(await attempt({ imap: { ...local(imap.port), tls: true } })).toBe("server-encryption");
  expect(await attempt({ smtp: local(strict.port) })).toBe("smtp-sign-in");
  expect(await attempt({ imap: local(imap.port, OUR_ADDRESS) })).toBe("mailbox-exists");
  expect(await attempt({ imap: { ...local(imap.port), host: "imaps://x/" } })).toBe("bad-input");
  expect((await app.call("listMailboxes")).total).toBe(1);
  expect(await attempt({ smtp: local(strict.port), smtpPassword: "another" })).toBe("no problem");
});

test("a second mailbox runs its own flow, answers from an alias, and is removed with all its mail", async () => {
  const { imap, app, account } = await withSecondMailbox();
  const { id } = await app.call("connectMailbox", account);
  await app.call("setMailboxFlow", { id, flow: { starter: "freelancer", language: "en" } });
  await app.call("updateMailbox", { id, settings: { aliases: [" Work@Shop.example"] } });
  await imap.deliver(mailFrom({ to: "work@shop.example", text: "Could you send a quote for a logo?" }), {
    user: SECOND_ADDRESS,
  });
  await imap.deliver(mailFrom({ from: "first@example.com" }));
  await eventually(app.pendingDrafts).toHaveLength(1);
  await app.approve((await app.pendingDrafts())[0]);
  await eventually(() =>
    app
      .sentMail()
      .map(({ from }) => from.address)
      .sort(),
  ).toEqual([OUR_ADDRESS, "work@shop.example"]);

  expect(JSON.stringify(await app.call("getMailbox", { id }))).not.toContain(MAILBOX.password);
  expect(JSON.stringify(await app.store.db.select().from(mailboxAccounts))).not.toContain(MAILBOX.password);
  await app.call("removeMailbox", { id });
  expect(await app.conversations()).toMatchObject([{ address: "first@example.com" }]);
  expect(await app.drafts()).toHaveLength(1);
  expect(await imap.read("INBOX", SECOND_ADDRESS)).toHaveLength(1);
  expect(await codeOf(app.call("removeMailbox", { id: app.mailboxId }))).toBe("mailbox-from-environment");
});

test("a customer relayed by our own group gets a draft, and another list's mail does not", async () => {
  const imap = await serverFor();
  const app = await appOn(imap, { flow: DRAFTS_A_REPLY, settings: { groups: ["team@shop.example"] } });
  for (const list of ["news@other.example", "team@shop.example"]) {
    const headers = { "List-Id": `<${list.replace("@", ".")}>`, "List-Post": `<mailto:${list}>`, Precedence: "list" };
    await imap.deliver(mailFrom({ to: list, subject: list, headers }));
  }
  await eventually(app.pendingDrafts).toMatchObject([{ to: "dana@example.com", subject: "Re: team@shop.example" }]);
});

test("under another secret the password is asked for again, and no mail is missed", async () => {
  const { imap, app, account } = await withSecondMailbox();
  const { id } = await app.call("connectMailbox", account);
  await app.stop();
  app.env.SORTROOM_SECRET = "a new secret, long enough to be one";
  await imap.deliver(mailFrom({ subject: "Meanwhile" }), { user: SECOND_ADDRESS });
  await app.start();
  await eventually(() => app.call("getMailbox", { id })).toMatchObject({
    problem: { code: "login-lost" },
    account: { loginLost: true },
  });

  await app.call("connectMailbox", { ...account, id });
  await eventually(() => app.conversations("person")).toMatchObject([{ subject: "Meanwhile" }]);
});

test.each([
  [{ SORTROOM_IMAP_URL: "imap://user:pass#word@127.0.0.1" }, "SORTROOM_IMAP_URL cannot be read"],
  [{ SORTROOM_SMTP_URL: "imaps://user:password@127.0.0.1" }, "SORTROOM_SMTP_URL cannot be read"],
  [{ SORTROOM_ADDRESS: "" }, "SORTROOM_ADDRESS is not set"],
])("%j is refused at the start", async (env, message) => {
  await expect(startApp({ env })).rejects.toThrow(message);
});

test.skipIf(lacksDovecot("Signing in with OAuth"))(
  "with OAuth, mail flows, tokens are renewed, and ended access asks for a new sign-in",
  async () => {
    const tokens = await startTokenServer({ tenant: "shop.example" });
    const smtp = await startSmtpServer({ password: "unknown to Sortroom", acceptsToken: tokens.accepts });
    onTestFinished(() => Promise.all([tokens.stop(), smtp.stop()]));
    const imap = await serverFor(startDovecot, { introspection: tokens.introspection });
    const app = await appOn(await serverFor(), { env: { ...tokens.env, SORTROOM_ADDRESS: SECOND_ADDRESS } });
    const servers = { address: OUR_ADDRESS, imap: local(imap.port, OUR_ADDRESS), smtp: local(smtp.port, OUR_ADDRESS) };
    async function signIn(client, id = undefined) {
      const { url } = await app.call("startMailboxSignIn", {
        ...servers,
        id,
        client: { provider: "microsoft", ...client },
      });
      const back = new URL((await fetch(url, { redirect: "manual" })).headers.get("location"));
      const answer = Object.fromEntries(back.searchParams);
      expect(await codeOf(app.call("finishMailboxSignIn", { ...answer, state: "another" }))).toBe("sign-in-expired");
      return app.call("finishMailboxSignIn", answer);
    }
    async function isAnswered(name) {
      await imap.deliver(mailFrom({ from: `${name}@example.com` }));
      await eventually(() => smtp.received.at(-1)?.to).toBe(`${name}@example.com`);
    }
    function hangUp() {
      imap.goOffline();
      imap.goOnline();
    }

    expect(await codeOf(signIn({ ...OAUTH_CLIENT, clientSecret: "wrong" }))).toBe("login-client-refused");
    expect(await codeOf(signIn({ ...OAUTH_CLIENT, tenant: "common" }))).toBe("login-tenant-refused");
    const { id } = await signIn(OAUTH_CLIENT);
    await app.call("setMailboxFlow", { id, flow: { id: app.flowId } });
    await isAnswered("first");

    tokens.expireAccess();
    hangUp();
    await isAnswered("renewed");

    tokens.revoke();
    hangUp();
    await eventually(async () => (await app.call("getMailbox", { id })).problem?.code).toBe("login-ended");
    await signIn({ ...OAUTH_CLIENT, clientSecret: "" }, id);
    await isAnswered("again");
  },
);

test.each([
  ["help@shop.example", "", "shop.example"],
  ["help@čajovna.example", "", "xn--ajovna-h2a.example"],
  ["jana@hotmail.com", "", "consumers"],
  ["help@shop.example", "0a1b-2c3d", "0a1b-2c3d"],
])("%s with the tenant %j signs in to Microsoft's directory %s", async (address, tenant, directory) => {
  const app = await startApp();
  const client = { provider: "microsoft", ...OAUTH_CLIENT, tenant };
  const { url } = await app.call("startMailboxSignIn", {
    address,
    imap: local(DEAD_PORT, address),
    smtp: local(DEAD_PORT),
    client,
  });
  expect(new URL(url).pathname).toBe(`/${directory}/oauth2/v2.0/authorize`);
});

test.each(
  STARTERS.flatMap((name) => [
    [name, "en"],
    [name, "cs"],
  ]),
)("the starter %s (%s) never sends by itself", (name, language) => {
  const replies = Object.values(starterFlow(name, language).steps).filter(({ kind }) => kind === "reply");
  expect(replies.length).toBeGreaterThan(1);
  for (const reply of replies) expect(reply).not.toHaveProperty("send");
});

test("a complaint comes to a person even if the photo that the starter asks for never does", async () => {
  const app = await startApp({ flow: starterFlow("shop-support", "en") });
  await app.receive({
    subject: "Reklamace",
    text: "Dobrý den, hrnek přišel rozbitý a chtěla bych ho reklamovat. Děkuji.",
  });
  const [draft] = await app.pendingDrafts();
  expect(draft.text).toMatch(/^Dobrý den/);
  await app.approve(draft);
  await app.settle();
  await endWaits(app);
  await eventually(() => app.conversations("person")).toMatchObject([{ handOver: { code: "flow-note" } }]);
  expect(app.sentMail()).toHaveLength(1);
});

test.each([
  ["en", "Teapot arrived in pieces", "Sample orders"],
  ["cs", "Lampa z objednávky 20344", "Ukázkové objednávky"],
])("the sample in %s opens on a mail in that language, and its orders go with it", async (language, subject, name) => {
  const app = await startApp();
  const { id } = await app.call("addSampleMailbox", { language });
  await app.settle();
  expect((await app.call("listConversations", { place: "approval", sort: "urgency" })).items[0]).toMatchObject({
    subject,
  });
  expect((await app.call("listTables")).items).toMatchObject([{ name }]);
  await app.call("removeMailbox", { id });
  expect((await app.call("listTables")).items).toEqual([]);
});

test("sample mail fills the inbox with no model, sends nothing, and goes in one step", async () => {
  const app = await startApp();
  const { id } = await app.call("addSampleMailbox", { language: "cs" });
  expect(await app.call("addSampleMailbox", { language: "en" })).toEqual({ id });
  await app.settle();
  const places = (await app.conversations()).map(({ place }) => place);
  const counts = Object.fromEntries([...Map.groupBy(places, String)].map(([place, all]) => [place, all.length]));
  expect(counts).toEqual({ approval: 12, person: 13, automated: 5 });

  const [theirs] = await app.conversations("person");
  await app.approve(await app.call("writeReply", { id: theirs.id, text: "Je na cestě." }));
  await app.settle();
  expect(await app.conversations("done")).toHaveLength(1);
  expect(app.sentMail()).toEqual([]);
  expect(await app.drafts("sent")).toEqual([]);

  await app.call("removeMailbox", { id });
  expect(await app.conversations()).toEqual([]);
  expect((await app.call("listFlows")).total).toBe(1);
});
