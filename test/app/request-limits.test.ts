import { expect, onTestFinished, test, vi } from "vitest";
import { MINUTE } from "#platform/base/time.ts";
import { createApi } from "#server/http/api.ts";
import { authenticatorCode, startApi } from "../support/api.ts";
import { flowOf } from "../support/app.ts";
import { oauthClient } from "../support/assistant.ts";
import { ADMINISTRATOR } from "../support/server.ts";

const TOKEN = "a-token-for-this-test-only";
const PROXY = "172.18.0.1";
const MCP = { "content-type": "application/json", accept: "application/json, text/event-stream" };

const statuses = (answers) => answers.map(({ status }) => status);
const times = (count, send) => Promise.all(Array.from({ length: count }, (_, n) => send(n)));
const waitOf = ({ response }) => Number(response.headers.get("retry-after"));

function skipAhead(time) {
  vi.setSystemTime(Date.now() + time);
  onTestFinished(() => void vi.useRealTimers());
}

async function everyDoor() {
  const app = await startApi({ env: { SORTROOM_API_TOKEN: TOKEN } });
  const { access_token } = await (await oauthClient(app)).tokens();
  const paths = [
    ...["/api/v1/drafts/1/approve", "/api/call/listDrafts", "/api/call/importFlow", "/api/page-tools/search_mail"],
    ...["/api/auth/sign-in/email", "/api/auth/join", "/api/oauth/register", "/mcp", "/mcp/public"],
  ];
  const api = createApi(app.store);
  const post = (path, body) => {
    const headers = { ...MCP, authorization: `Bearer ${path === "/mcp" ? access_token : TOKEN}` };
    return api.request(path, { method: "POST", headers, body, duplex: "half" });
  };
  return { paths, post };
}

test("a body that never ends is refused after a little of it, at every door", async () => {
  const { paths, post } = await everyDoor();
  for (const path of [...paths, "/api/oauth/token"]) {
    let sent = 0;
    const pull = (stream) => {
      stream.enqueue(Buffer.alloc(2 ** 16, "["));
      sent += 2 ** 16;
    };
    expect((await post(path, new ReadableStream({ pull }))).status, path).toBe(413);
    expect(sent, path).toBeLessThan(/Flow|mcp$|tools/.test(path) ? 5e6 : 5e5);
  }
});

test("JSON that is too deep or has too many values never reaches the parser", async () => {
  const { paths, post } = await everyDoor();
  const parse = vi.spyOn(JSON, "parse");
  onTestFinished(() => parse.mockRestore());
  const bombs = ["[".repeat(15_000), '{"a":'.repeat(3000), `{"a":"\\\\","b":${"[".repeat(9000)}`];
  for (const path of paths) for (const bomb of bombs) expect((await post(path, bomb)).status, path).toBe(400);
  const wide = `{"file":[${"{},".repeat(500_000)}{}]}`;
  expect((await (await post("/api/call/importFlow", wide)).json()).error.code).toBe("request-too-deep");
  expect(parse.mock.calls.filter(([text]) => text === wide || bombs.includes(text))).toHaveLength(0);
});

test("a long reply, a large flow and a long note still fit, and brackets in their text are only text", async () => {
  const app = await startApi();
  await app.receive({});
  const [{ id }] = await app.conversations();
  const text = `"\\${"[".repeat(100)}${"ž".repeat(199_000)}`;
  const steps = Array.from({ length: 60 }, (_, n) => [`s${n}`, { kind: "reply", template: "ž".repeat(10_000) }]);
  const answers = [
    await app.admin.call("writeReply", { id, text }),
    await app.admin.call("createFlow", { definition: flowOf(Object.fromEntries(steps)) }),
    await app.admin.call("saveKnowledge", { title: "Terms", text: "Zboží vracejte. ".repeat(20_000) }),
  ];
  expect(statuses(answers)).toEqual([200, 200, 200]);
});

const signIn = (browser, account, forwardedFor = undefined) =>
  browser.auth("sign-in/email", account, forwardedFor && { "x-forwarded-for": forwardedFor });
const guess = (email) => ({ email, password: "a wrong guess" });

test("behind a proxy that nobody declared, a stranger uses up only his own tries", async () => {
  const app = await startApi();
  const through = () => app.client({ from: PROXY });
  await times(10, () => signIn(through(), guess(ADMINISTRATOR.email), "198.51.100.66"));
  await times(41, (n) => signIn(through(), guess(`${n}@shop.example`), `203.0.113.${n}, 198.51.100.66`));
  const refused = await signIn(through(), guess("one-more@shop.example"), "198.51.100.66");
  expect(refused.status).toBe(429);
  expect(waitOf(refused)).toBeGreaterThan(600);
  expect(waitOf(refused)).toBeLessThanOrEqual(900);
  expect((await signIn(through(), ADMINISTRATOR, "203.0.113.7")).status).toBe(200);
});

test("so he does behind two proxies, of which only the nearer was declared", async () => {
  const app = await startApi({ env: { SORTROOM_PROXIES: PROXY } });
  const from = (address, account) => signIn(app.client({ from: PROXY }), account, `${address}, 10.0.0.9`);
  const guesses = await times(11, () => from("198.51.100.66", guess(ADMINISTRATOR.email)));
  expect(statuses(guesses)).toContain(429);
  expect((await from("203.0.113.7", ADMINISTRATOR)).status).toBe(200);
});

test("a forged address buys few more guesses, and a browser that has signed in before gets in all the same", async () => {
  const app = await startApi();
  const alena = app.client({ from: PROXY });
  await signIn(alena, ADMINISTRATOR);
  await alena.auth("sign-out");
  const petr = await app.colleague("Petr", "viewer");
  const stranger = app.client({ from: PROXY });
  await signIn(stranger, petr.account);

  const guesses = await times(25, (n) => signIn(stranger, guess(ADMINISTRATOR.email), `198.51.100.${n}`));
  expect(statuses(guesses).filter((status) => status === 401)).toHaveLength(20);
  expect((await signIn(alena, ADMINISTRATOR)).status).toBe(200);
  const own = await times(12, () => signIn(alena, guess(ADMINISTRATOR.email)));
  expect(statuses(own).filter((status) => status === 401)).toHaveLength(10);
});

test("behind a proxy that passes no address on, tries at other accounts and codes lock nobody out", async () => {
  const app = await startApi();
  const { totpURI } = (await app.admin.auth("two-factor/enable", ADMINISTRATOR)).body;
  const code = (ahead) => ({ code: authenticatorCode(new URL(totpURI).searchParams.get("secret"), ahead) });
  await app.admin.auth("two-factor/verify-totp", code(0));

  const stranger = app.client({ from: PROXY });
  await times(55, (n) => signIn(stranger, guess(`${n}@shop.example`)));
  await times(12, () => stranger.auth("two-factor/verify-backup-code", { code: "a-guess" }));
  const alena = app.client({ from: PROXY });
  expect((await signIn(alena, ADMINISTRATOR)).status).toBe(200);
  expect((await alena.auth("two-factor/verify-totp", code(1))).status).toBe(200);
});

test("the public MCP door takes sixty requests a minute from each caller", async () => {
  const app = await startApi();
  const list = (forwardedFor) =>
    app
      .client({ from: PROXY, headers: { ...MCP, "x-forwarded-for": forwardedFor } })
      .send("POST", "/mcp/public", { jsonrpc: "2.0", id: 1, method: "tools/list" });
  const flood = await times(65, () => list("198.51.100.66"));
  const refused = flood.filter(({ status }) => status === 429);
  expect(refused).toHaveLength(5);
  expect(waitOf(refused[0])).toBeGreaterThan(0);
  expect((await list("203.0.113.7")).status).toBe(200);
  skipAhead(MINUTE);
  expect((await list("198.51.100.66")).status).toBe(200);
});

test("a file that is too large is no reason to try again later", async () => {
  const { admin } = await startApi();
  const answer = await admin.send("POST", "/api/call/uploadFlowFile?name=a.pdf", "x".repeat(11 * 2 ** 20));
  expect([answer.status, answer.code]).toEqual([413, "flow-file-too-large"]);
});
