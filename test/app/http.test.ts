import { expect, test } from "vitest";
import { ownPath } from "#platform/base/own-path.ts";
import { downloadResponse } from "#server/http/download.ts";
import { publicRoutes } from "#server/http/operations.ts";
import { OPERATIONS } from "#server/operations/perform.ts";
import { startApi } from "../support/api.ts";
import { flowOf } from "../support/app.ts";

const TOKEN = "a-token-for-this-test-only";
const options = {
  env: { SORTROOM_API_TOKEN: TOKEN },
  flow: flowOf({ thanks: { kind: "reply", template: "Thank you." } }),
};

const ROUTES = [
  ...[...OPERATIONS].map(([name, operation]) => ({ method: "POST", path: `/api/call/${name}`, operation })),
  ...publicRoutes().map((route) => ({ ...route, path: `/api/v1${route.path.replace(/:\w+/g, "1")}` })),
];

test("nothing but health answers without a login, and a viewer is refused on every route that changes something", async () => {
  const app = await startApi(options);
  const viewer = await app.colleague("Vera", "viewer");
  const others = ["/api/events", "/metrics", "/api/v1/openapi.json"].map((path) => ({ method: "GET", path }));
  for (const { method, path } of [...ROUTES, ...others]) {
    expect((await app.client().send(method, path)).status, path).toBe(401);
  }
  // A person's own profile, tokens and assistants are theirs to change.
  const changing = ROUTES.filter(({ operation }) => operation.scope !== "read" && operation.scope !== "account");
  expect(changing.length).toBeGreaterThan(50);
  for (const { method, path } of changing) expect((await viewer.send(method, path)).code, path).toBe("not-allowed");
  const readsThatWrite = [...OPERATIONS].filter(
    ([, { scope, route }]) => scope === "read" && /^(PUT|DELETE)/.test(route),
  );
  expect(readsThatWrite).toEqual([]);
  expect((await app.admin.get("/api/call/setSendingPaused?paused=true")).status).toBe(404);
  expect((await app.client().get("/api/health")).body).toEqual({ ok: expect.any(Boolean) });
});

test("a script lists drafts and approves one, and the audit log and the metrics show the send", async () => {
  const app = await startApi(options);
  const script = app.bearer(TOKEN);
  await app.receive([{ from: "dana@example.com" }, { from: "erik@example.com" }]);
  await app.settle();
  const first = (await script.get("/api/v1/drafts?status=pending&limit=1&cursor=")).body;
  const second = (await script.get(`/api/v1/drafts?limit=1&cursor=${first.next}`)).body;
  expect([first.total, second.next]).toEqual([2, null]);
  const [{ id, revision, to }] = second.items;
  const approve = (body) => script.send("POST", `/api/v1/drafts/${id}/approve`, body);
  expect((await approve({ revision: revision + 1 })).status).toBe(409);
  expect((await approve({ revision })).status).toBe(200);
  expect((await approve({ revision })).status).toBe(409);
  await app.settle();

  const entries = [];
  for (let cursor = ""; cursor !== null; ) {
    const { body } = await script.get(`/api/v1/audit?limit=1&cursor=${cursor}`);
    entries.push(...body.items);
    cursor = body.next;
  }
  expect(entries.map(({ action }) => action).sort()).toEqual(["approveDraft", "join", "send"]);
  expect(entries.find(({ action }) => action === "send")).toMatchObject({
    actor: { name: "SORTROOM_API_TOKEN" },
    details: { to },
  });
  const metrics = await (await script.get("/metrics")).response.text();
  expect(metrics).toContain('sortroom_drafts{status="sent"} 1');
  expect(metrics).toContain('sortroom_drafts{status="unknown"} 0');
  expect(metrics).not.toContain("@");
});

test("a bad request is told what is wrong with it", async () => {
  const script = (await startApi(options)).bearer(TOKEN);
  const approve = (body, headers) => script.send("POST", "/api/v1/drafts/1/approve", body, headers);
  expect(await approve("{revision: 1}")).toMatchObject({ status: 400, code: "bad-json" });
  expect(await approve("[1]")).toMatchObject({ status: 400, code: "bad-json" });
  expect(await approve('\ufeff{"revision": 1}')).toMatchObject({ status: 404, code: "not-found" });
  expect((await approve({})).body.error.message).toContain("revision");
  expect((await approve(`{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}`)).code).toBe("request-too-deep");
  expect((await approve("{}", { "content-length": "50000000" })).status).toBe(413);
  expect((await script.auth("sign-in/email", { email: "x".repeat(20_000) })).status).toBe(413);
  expect((await script.get("/api/v1/messages?limit=many")).status).toBe(400);
  expect((await script.get("/api/v1/messages?q=%00")).status).toBe(200);
  expect((await script.get("/api/v1/conversations/%00")).status).toBe(404);
  expect((await script.get("/api/v1/nothing")).code).toBe("unknown-route");
});

test("live events come in batches, only for one's own mailboxes, and end with the session", async () => {
  const app = await startApi(options);
  const petr = await app.colleague("Petr", "viewer", [app.mailboxId]);
  const events = (await petr.get("/api/events")).response.body.pipeThrough(new TextDecoderStream()).values();
  await events.next();
  await Promise.all(["another", ...Array(50).fill(app.mailboxId)].map((key) => app.store.publish("inbox", key)));
  let seen = "";
  while (!seen.includes("inbox")) seen += (await events.next()).value;
  expect(seen.match(/{"topic":"inbox".*/g)).toEqual([JSON.stringify({ topic: "inbox", key: app.mailboxId })]);
  await app.admin.call("removeAccount", { id: petr.id });
  expect((await Array.fromAsync(events)).join("")).not.toContain("accounts");
});

test("whatever a sender calls an attachment, it is served as a file that cannot run", () => {
  const headers = (name, type) =>
    Object.fromEntries(downloadResponse({ download: { name, type, content: "x" } }).headers);
  expect(headers('../faktura č. 1"\r\n\u202efdp.html', "text/html")).toEqual({
    "content-length": "1",
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename=".._faktura _. 1____fdp.html"; filename*=UTF-8''.._faktura%20%C4%8D.%201%22___fdp.html`,
  });
  expect(headers("a.svg", "image/svg+xml")["content-type"]).toBe("application/octet-stream");
  expect(headers("", "Application/PDF; x=\n")).toMatchObject({ "content-type": "application/pdf" });
});

test("signing in leads on only to our own pages", () => {
  expect(ownPath("/inbox?place=person")).toBe("/inbox?place=person");
  for (const away of [
    "https://example.com/a",
    "//example.com",
    "/\\example.com",
    "/.//example.com",
    "/\t/example.com",
    "javascript:1",
  ]) {
    expect(ownPath(away), away).toBe("/");
  }
});
