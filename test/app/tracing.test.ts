import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { collectorFrom } from "#features/tracing/collector.ts";
import { exportTraces } from "#features/tracing/export.ts";
import { sendSpans } from "#features/tracing/otlp.ts";
import { MAILS, startShop } from "../deciding/scripted-shop.ts";
import { flowOf, startApp } from "../support/app.ts";
import { eventually } from "../support/mailbox.ts";
import { calling, replyingWith, startModelServer } from "../support/model-server.ts";

async function startCollector() {
  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    if (collector.status === 200) collector.requests.push({ url: request.url, headers: request.headers, body });
    response.writeHead(collector.status, collector.headers).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}/api/public/otel/` };
  const collector = {
    env,
    status: 200,
    headers: {},
    requests: [],
    connections: promisify(server.getConnections.bind(server)),
    text: () => collector.requests.map(({ body }) => body).join(),
    spans: () =>
      collector.requests
        .flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans)
        .map((span) => ({
          ...span,
          ...Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
        })),
    /** One pass of the exporter, as it would run a few seconds from now. */
    take: (app, more = {}) =>
      exportTraces(
        app.store,
        collectorFrom({ ...env, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json", ...more }),
        Date.now() + 3001,
      ),
  };
  return collector;
}

async function answerDana(steps = {}, env = {}) {
  const model = await startModelServer([
    calling("search_knowledge", { query: "Dana's teapot" }),
    calling("Dana's teapot"),
    replyingWith("Your teapot is on its way, Dana."),
  ]);
  onTestFinished(model.stop);
  const flow = flowOf({ answer: { kind: "agent", instructions: "Answer.", next: Object.keys(steps)[0] }, ...steps });
  const app = await startApp({ flow, env: { ...model.env, ...env } });
  await app.receive({ subject: "Teapot", text: "Where is my teapot?" });
  await app.settle();
  return app;
}

test("a run is one trace by the GenAI conventions, with no address, no mail text and no made-up price", async () => {
  const [app, collector] = await Promise.all([answerDana(), startCollector()]);
  await collector.take(app);
  await collector.take(app);

  const spans = collector.spans();
  const nameOf = (id) => spans.find(({ spanId }) => spanId === id)?.name;
  expect(spans.map(({ name, parentSpanId }) => `${nameOf(parentSpanId)} > ${name}`)).toEqual([
    "undefined > invoke_workflow Test",
    "invoke_workflow Test > invoke_agent answer",
    ...Array(4).fill("invoke_agent answer > chat scripted"),
    ...["search_knowledge", "unknown", "propose_reply"].map((tool) => `invoke_agent answer > execute_tool ${tool}`),
  ]);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(spans[2]).toMatchObject({ "gen_ai.provider.name": "openai", "gen_ai.usage.input_tokens": expect.any(Number) });
  expect(spans[7]).toMatchObject({ status: { code: 2 }, "error.type": "tool-failed" });
  expect(collector.text()).not.toMatch(/teapot|dana|usage\.cost/i);
});

test("text goes out only when asked for", async () => {
  const [app, collector] = await Promise.all([answerDana(), startCollector()]);
  await collector.take(app, { SORTROOM_TRACE_CONTENT: "true" });
  const spans = collector.spans();
  expect(spans[0]["gen_ai.input.messages"]).toContain("Where is my teapot?");
  expect(spans[4]["gen_ai.output.messages"]).toContain("on its way");
  expect(spans[6]["gen_ai.tool.call.arguments"]).toBe(`{"query":"Dana's teapot"}`);
});

test("an outage loses nothing, and steps after an approval join the same trace", async () => {
  const [app, collector] = await Promise.all([answerDana({ tag: { kind: "label", label: "Done" } }), startCollector()]);
  Object.assign(collector, { status: 503, headers: { "retry-after": "60" } });
  await expect(collector.take(app)).rejects.toThrow("retryable");
  collector.status = 200;
  await app.restart();
  await collector.take(app);
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  await collector.take(app);

  const [root, ...others] = collector.spans();
  expect(others).toHaveLength(9);
  expect(others.at(-1)).toMatchObject({ name: "label tag", traceId: root.traceId, parentSpanId: root.spanId });
});

test("a stop does not wait for a collector that does not answer", async () => {
  // With this much patience, a stop that waited would outlast the test.
  vi.stubEnv("OTEL_EXPORTER_OTLP_TIMEOUT", "3600000");
  onTestFinished(() => void vi.unstubAllEnvs());
  const silent = createServer().listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => void silent.close());
  const asked = once(silent, "request");
  const app = await startApp({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${silent.address().port}` } });
  await app.receive({ text: "Hello" });
  const [request, response] = await asked;
  // Cut off, the exporter would try again at a port that may be another test's by then.
  onTestFinished(() => void response.writeHead(401).end());

  await app.stop();

  expect(request.socket.destroyed).toBe(false);
});

test("spans follow no redirect, and those that the collector cannot read do not hold up later ones", async () => {
  const [app, collector, elsewhere] = await Promise.all([answerDana(), startCollector(), startCollector()]);
  Object.assign(collector, { status: 307, headers: { location: elsewhere.env.OTEL_EXPORTER_OTLP_ENDPOINT } });
  await expect(collector.take(app)).rejects.toMatchObject({ code: 307 });
  collector.status = 400;
  await collector.take(app);
  collector.status = 200;
  await collector.take(app);
  expect([collector.requests, elsewhere.requests]).toEqual([[], []]);
});

test("many long spans go in small requests, with their own times, and the same ids when sent again", async () => {
  const collector = await startCollector();
  const settings = collectorFrom({ ...collector.env, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" });
  const span = { runId: "r", name: "step", start: 1.7e12, end: 1.7e12 + 5, attributes: { text: "ž".repeat(8000) } };
  const spans = Array.from({ length: 200 }, (_, key) => ({ ...span, key: String(key) }));
  await sendSpans(settings, spans);
  await sendSpans(settings, spans);
  expect(Math.max(...collector.requests.map(({ body }) => body.length))).toBeLessThan(1024 * 1024);
  expect(new Set(collector.spans().map(({ spanId }) => spanId)).size).toBe(200);
  expect(collector.spans()[399]).toMatchObject({
    startTimeUnixNano: "1700000000000000000",
    endTimeUnixNano: "1700000000005000000",
  });
  await eventually(() => collector.connections()).toBe(0);
});

test("the worker exports by itself, as protobuf and with the collector's headers", async () => {
  const collector = await startCollector();
  await answerDana({}, { ...collector.env, OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Basic%20cGs6c2s=" });
  await vi.waitUntil(() => collector.requests.length, { timeout: 25_000 });
  expect(collector.requests[0]).toMatchObject({
    url: "/api/public/otel/v1/traces",
    headers: { "content-type": "application/x-protobuf", authorization: "Basic cGs6c2s=" },
  });
  expect(collector.text()).toContain("invoke_agent answer");
});

test("export is off by default, and a mistaken setting is named without its value", () => {
  const on = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:4318" };
  expect([collectorFrom({}), collectorFrom({ ...on, OTEL_SDK_DISABLED: "true" })]).toEqual([undefined, undefined]);
  expect(() => collectorFrom({ ...on, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" })).toThrow("Use http/protobuf or http/json");
  expect(() => collectorFrom({ ...on, OTEL_EXPORTER_OTLP_HEADERS: "sk-secret" })).toThrow(
    /^OTEL_EXPORTER_OTLP_HEADERS(?!.*sk-secret)/,
  );
});

test("a trace names the route and its cause, and holds the model's reason only with content export", async () => {
  for (const content of [{}, { SORTROOM_TRACE_CONTENT: "true" }]) {
    const [{ app, write }, collector] = await Promise.all([startShop(), startCollector()]);
    await write({ partial: MAILS.partial });
    await collector.take(app, content);
    expect(collector.spans()[0]).toMatchObject({
      "sortroom.route": "person",
      "sortroom.route.cause": "for-people",
      "sortroom.requests": 2,
      "sortroom.requests.open": 1,
    });
    expect(/Dana asks|sue you|you open/.test(collector.text())).toBe("SORTROOM_TRACE_CONTENT" in content);
  }
});
