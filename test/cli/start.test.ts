import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { tokenOf } from "../support/api.ts";
import { startImapServer } from "../support/imap-server.ts";
import { MAILBOX } from "../support/mail-account.ts";
import { passingTheProbe, startModelServer } from "../support/model-server.ts";
import { ADMINISTRATOR, runCli, startServer } from "../support/server.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const post = (url, body) =>
  fetch(url, { method: "POST", headers: { origin: new URL(url).origin }, body: JSON.stringify(body) });

test("a first start guards every page, keeps its folder to itself, recovers a password and stops cleanly", async () => {
  const server = await startServer();
  onTestFinished(server.stop);
  const page = await fetch(`${server.url}/settings/team?tab=1`, { redirect: "manual" });
  expect(page.headers.get("location")).toBe("/sign-in?next=%2Fsettings%2Fteam%3Ftab%3D1");
  const welcome = await fetch(server.link);
  const [, nonce] = welcome.headers.get("content-security-policy").match(/script-src 'nonce-(.+?)'/);
  const scripts = (await welcome.text()).match(/<script.*?>/g);
  expect(scripts.filter((tag) => !tag.includes(nonce))).toEqual([]);
  expect(Object.fromEntries(welcome.headers)).toMatchObject({
    "x-frame-options": "DENY",
    "origin-agent-cluster": "?1",
  });

  const data = ["--data", server.dataDir];
  const [notAFolder, sameFolder, samePort, wrongFolder] = await Promise.all([
    runCli(["start", "--port", "0", "--data", join(server.dataDir, "secret")]),
    runCli(["start", "--port", "0", ...data]),
    runCli(["start", "--port", new URL(server.url).port, "--data", join(server.dataDir, "other")]),
    runCli(["recover", ADMINISTRATOR.email, "--data", join(server.dataDir, "typo")]),
  ]);
  expect(notAFolder).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^The data folder .* cannot be opened.*\n$/),
  });
  expect(sameFolder).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
  expect(samePort).toMatchObject({ code: 1, stderr: expect.stringContaining("--port") });
  expect([wrongFolder.code, existsSync(join(server.dataDir, "typo"))]).toEqual([2, false]);

  const atLocalhost = server.url.replace("127.0.0.1", "localhost");
  const joined = await post(`${atLocalhost}/api/auth/join`, { ...ADMINISTRATOR, token: tokenOf(server.link) });
  expect(joined.status).toBe(200);

  // Neither a body in chunks nor a DELETE names its length.
  const headers = { origin: server.url, cookie: joined.headers.getSetCookie()[0].split(";")[0] };
  const body = new Blob([JSON.stringify({ name: "VIPs", query: { tag: "vip" } })]).stream();
  const saved = await fetch(`${server.url}/api/v1/views`, { method: "POST", headers, body, duplex: "half" });
  const removed = await fetch(`${server.url}/api/v1/views/${(await saved.json()).id}`, { method: "DELETE", headers });
  expect([saved.status, removed.status]).toEqual([200, 200]);

  const [link] = (await runCli(["recover", ADMINISTRATOR.email.toUpperCase(), ...data])).stdout.match(/http\S+/);
  expect(link).toContain(server.url);
  const recovered = await post(`${server.url}/api/auth/join`, {
    password: "a brand new password",
    token: tokenOf(link),
  });
  expect((await post(`${server.url}/api/auth/sign-in/email`, ADMINISTRATOR)).status).toBe(401);

  const events = await fetch(`${server.url}/api/events`, {
    headers: { cookie: recovered.headers.get("set-cookie").split(";")[0] },
  });
  expect(events.status).toBe(200);
  const { code, stderr } = await server.stop();
  expect(code).toBe(0);
  expect(stderr).not.toMatch(/password|alena/i);
});

test("doctor passes a working installation, and names what has stopped", async () => {
  const [imap, smtp, model] = await Promise.all([
    startImapServer(),
    startSmtpServer(),
    startModelServer(passingTheProbe),
  ]);
  const login = `${encodeURIComponent(MAILBOX.address)}:${encodeURIComponent(MAILBOX.password)}`;
  const env = {
    SORTROOM_ADDRESS: MAILBOX.address,
    SORTROOM_IMAP_URL: `imap://${login}@127.0.0.1:${imap.port}`,
    SORTROOM_SMTP_URL: smtp.url,
    ...model.env,
  };
  const server = await startServer({ env });
  onTestFinished(() => server.stop().then(() => Promise.all([imap.stop(), smtp.stop(), model.stop()])));
  await vi.waitUntil(async () => (await fetch(`${server.url}/api/health`)).ok, { timeout: 30_000 });
  async function doctor() {
    const { code, stdout } = await runCli(["doctor", "--data", server.dataDir], env);
    return [code, ...stdout.match(/^\w+ +(Database|IMAP|SMTP|Model)/gm).map((line) => line.replace(/ +/, " "))];
  }
  expect(await doctor()).toEqual([0, "ok Database", "ok IMAP", "ok SMTP", "ok Model"]);
  model.script = [{ json: { answer: "hello" } }, { text: "I cannot tell." }];
  expect(await doctor()).toEqual([0, "ok Database", "ok IMAP", "ok SMTP", "note Model"]);
  imap.interfere = (command) =>
    /^(LOGIN|AUTHENTICATE)/i.test(command) ? "NO [AUTHENTICATIONFAILED] Wrong password" : undefined;
  expect(await doctor()).toEqual([1, "ok Database", "FAIL IMAP", "ok SMTP", "FAIL Model"]);
});
