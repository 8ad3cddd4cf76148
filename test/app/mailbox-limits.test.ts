import { expect, onTestFinished, test, vi } from "vitest";
import { ROLE_SCOPES } from "#core/operations/actor.ts";
import { rollUp } from "#features/reports/roll-up.ts";
import { createApi } from "#server/http/api.ts";
import { publicRoutes } from "#server/http/operations.ts";
import { TOOLS } from "#server/mcp/toolbox.ts";
import { OPERATIONS, perform } from "#server/operations/perform.ts";
import { PERSON, pagesOf } from "../support/app.ts";
import { connectAssistant, oauthClient } from "../support/assistant.ts";
import { operationProbes, toolProbes } from "../support/mailbox-probes.ts";
import { idsOf, MARK, startTwoMailboxes, withoutEchoes } from "../support/two-mailboxes.ts";

/** Any other answer to a call that names a thing of theirs has got further than it should. */
const REFUSALS = ["not-found", "not-allowed", "not-shared", "promotion-needs-person"];

/** Anybody's call clears away expired presence and counts mail that has aged a minute, so here no time passes. */
async function standingStill() {
  const world = await startTwoMailboxes();
  vi.setSystemTime(Date.now());
  onTestFinished(() => void vi.useRealTimers());
  await rollUp(world.app.store, Number.POSITIVE_INFINITY);
  return world;
}

/** Makes calls, and collects each way in which one has shown or changed something of their mailbox. */
async function startWatching({ model, theirs, traces }) {
  const findings = [];
  let before = await traces();
  async function watch(label, { input, aimed }, call) {
    model.requests.length = 0;
    const { code, text } = await call();
    const said = JSON.stringify(input);
    const seen = withoutEchoes(`${text} ${JSON.stringify(model.requests)}`).toLowerCase();
    const shown = [MARK, ...idsOf(theirs)].find((sign) => seen.includes(sign.toLowerCase()) && !said.includes(sign));
    if (shown) findings.push(`${label} shows ${seen.slice(Math.max(0, seen.indexOf(shown) - 60)).slice(0, 160)}`);
    if (aimed && !REFUSALS.includes(code)) findings.push(`${label} answers ${code ?? "as asked"}`);
    if (code === "bad-input" || code === "unexpected") findings.push(`${label} fails: ${text}`);
    if (code === "not-allowed") return;
    const after = await traces();
    const [changed] = after.symmetricDifference(before);
    if (changed) findings.push(`${label} changes ${changed.slice(0, 160)}`);
    before = after;
  }
  return { findings, watch };
}

async function sendAs(who, name, { input, upload }) {
  const query = new URLSearchParams({ input: JSON.stringify(input) });
  const { code, body, response } = await (OPERATIONS.get(name).upload
    ? who.send("POST", `/api/call/${name}?${query}`, upload)
    : who.call(name, input));
  const file = body === undefined ? `${[...response.headers]} ${await response.text()}` : "";
  return { code, text: file || JSON.stringify(body) };
}

/** How an administrator's call ends. Whatever it did is rolled back. */
function outcomeOf({ store }, name, { input, upload = "" }) {
  const call = { store: pagesOf(store), actor: PERSON, upload: [Buffer.from(upload)] };
  return store
    .transaction(() => perform(name, input, call).then(() => Promise.reject(new Error("done"))))
    .catch((error) => error.problem?.code ?? error.message);
}

test("no operation shows or changes anything of a mailbox for somebody who is kept to another", async () => {
  const world = await standingStill();
  const { app, ours, theirs } = world;
  const probes = operationProbes({ ...ours, consentQuery: (await oauthClient(app)).query() }, theirs);
  const forAdministrators = [...OPERATIONS].flatMap(([name, { scope }]) => (scope === "admin" ? name : []));
  // A new operation needs its calls in mailbox-probes.ts.
  expect([...Object.keys(probes), ...forAdministrators].sort()).toEqual([...OPERATIONS.keys()].sort());
  const calls = Object.entries(probes).flatMap(([name, list]) => list.map((probe, at) => ({ name, at, ...probe })));

  const astray = [];
  for (const probe of calls.filter(({ aimed }) => aimed)) {
    const outcome = await outcomeOf(app, probe.name, probe);
    if (outcome === "not-found" || outcome === "bad-input") astray.push(`${probe.name} ${probe.at}: ${outcome}`);
  }
  expect.soft(astray, "calls that name nothing real").toEqual([]);

  const callers = {};
  for (const role of Object.keys(ROLE_SCOPES).filter((name) => name !== "administrator")) {
    callers[role] = await app.colleague(role, role, [ours.mailbox]);
    const scopes = ROLE_SCOPES[role].filter((scope) => scope !== "account");
    const { secret } = (await callers[role].call("createApiToken", { name: "Script", scopes })).body;
    callers[`${role}'s token`] = app.bearer(secret);
  }
  const { findings, watch } = await startWatching(world);
  for (const [who, caller] of Object.entries(callers)) {
    for (const probe of calls)
      await watch(`${who}: ${probe.name} ${probe.at}`, probe, () => sendAs(caller, probe.name, probe));
    for (const name of forAdministrators) expect((await caller.call(name)).code, name).toBe("not-allowed");
  }
  expect(findings).toEqual([]);

  const kept = await app.colleague("Olga", "administrator", [ours.mailbox]);
  expect((await kept.call("myAccount")).body.mailboxIds, "an administrator cannot be kept to a mailbox").toBeNull();
}, 600_000);

test("nor does an assistant's tool, a count, or a route that is no operation", async () => {
  const world = await standingStill();
  const { app, ours, theirs } = world;
  const editor = await app.colleague("Petr", "editor", [ours.mailbox]);
  const assistant = await connectAssistant(app, { person: editor, mailboxIds: [ours.mailbox, theirs.mailbox] });
  const { findings, watch } = await startWatching(world);
  const read = (path) =>
    watch(path, { input: {} }, async () => {
      const { body, response } = await editor.get(path);
      return { text: body ? JSON.stringify(body) : await response.text() };
    });

  const probes = toolProbes(ours, theirs);
  expect(Object.keys(probes).sort()).toEqual([...TOOLS.keys()].sort());
  for (const [name, list] of Object.entries(probes)) {
    for (const probe of list) {
      await watch(`MCP ${name}`, probe, async () => {
        const answer = await assistant.use(name, probe.input);
        return { code: answer.error, text: JSON.stringify(answer) };
      });
      await watch(`WebMCP ${name}`, probe, async () => {
        const { code, body } = await editor.send("POST", `/api/page-tools/${name}`, probe.input);
        return { code, text: JSON.stringify(body) };
      });
    }
  }

  const ofOperations = publicRoutes().map(({ path }) => `/api/v1${path}`);
  const others = createApi(app.store)
    .routes.map(({ path }) => path)
    .filter((path) => !ofOperations.includes(path) && !/^\/api\/(call|auth|oauth)\/|\*$/.test(path));
  const readable = [
    ...["/api/live", "/api/health", "/api/v1/openapi.json", "/metrics", "/llms.txt", "/mcp/public"],
    ...["/.well-known/oauth-authorization-server", "/.well-known/oauth-protected-resource"],
    "/.well-known/oauth-protected-resource/mcp",
  ];
  const triedApart = ["/mcp", "/mcp/", "/api/page-tools", "/api/page-tools/:name", "/api/events"];
  expect(new Set(others)).toEqual(new Set([...readable, ...triedApart]));
  for (const path of readable) await read(path);
  expect(findings).toEqual([]);

  const metrics = await (await editor.get("/metrics")).response.text();
  expect(metrics.match(/^sortroom_conversations.* [1-9]\d*$/gm)).toEqual([
    'sortroom_conversations{place="approval"} 1',
  ]);
  const { counts } = (await editor.call("getStatus")).body;
  expect(Object.entries(counts).filter(([, count]) => count > 0)).toEqual([["approval", 1]]);
  for (const list of ["listConversations", "listMessages", "listDrafts"])
    expect((await editor.call(list)).body.total, list).toBe(1);

  const events = (await editor.get("/api/events")).response.body.pipeThrough(new TextDecoderStream()).values();
  await events.next();
  const changes = { inbox: theirs.mailbox, mailboxes: theirs.mailbox, flows: theirs.flow, progress: theirs.run };
  for (const [topic, key] of Object.entries(changes)) await app.store.publish(topic, key);
  let heard = "";
  while (!heard.includes("progress")) heard += (await events.next()).value;
  await events.return();
  expect(heard.match(/{.*}/g)).toEqual(['{"topic":"flows"}', '{"topic":"progress"}']);
}, 300_000);
