import { generateText, isStepCount, jsonSchema, tool } from "ai";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { CALL_SETTINGS } from "#platform/models/model.ts";
import { offlineModel } from "#platform/models/models.ts";
import { withPlainRoot } from "#platform/models/plain-root.ts";
import { flowOf, startApp } from "../support/app.ts";
import { calling, passingTheProbe, sortingInto, startModelServer, VENDORS } from "../support/model-server.ts";

const QUESTION = {
  purpose: "test",
  instructions: "Sort.",
  prompt: "Hi",
  schema: z.object({ category: z.enum(["refund"]) }),
};

async function serving(script) {
  const server = await startModelServer(script);
  onTestFinished(server.stop);
  return server;
}

const problemOf = (model, request = QUESTION) => model.structured(request).catch(({ problem }) => problem);

describe.each(Object.keys(VENDORS))("%s", (vendor) => {
  test("passes the test in Settings: a structured answer, a tool call and the turn after it", async () => {
    const server = await serving((request) => ({ ...passingTheProbe(request), usage: { input: 100, output: 10 } }));
    const app = await startApp({ env: { ...server.envFor(vendor), SORTROOM_MODEL_PRICE: "1000/0" } });
    const { usage } = await app.call("testModel");
    expect(usage).toEqual({ calls: 3, inputTokens: 300, outputTokens: 30, cost: expect.closeTo(0.3) });
    expect(server.requests).toMatchObject([
      { vendor, key: "test-key", schema: { properties: { answer: { enum: ["hello"] } } } },
      { tools: ["look_up_order"], results: [] },
      { results: [expect.stringContaining("Thursday")] },
    ]);
  });

  test('sorts into a category with a " and a line break in its name', async () => {
    const server = await serving(({ schema }) => sortingInto(schema.properties.category.enum[0]));
    const schema = z.object({ category: z.enum(['27" screens\nand stands', "other"]) });
    const { value } = await offlineModel(server.envFor(vendor)).structured({ ...QUESTION, schema });
    expect(value.category).toBe('27" screens\nand stands');
  });

  test("a cut-off answer is called that, even when it could be read", async () => {
    const server = await serving([{ ...sortingInto("refund"), cutOff: true }]);
    expect(await problemOf(offlineModel(server.envFor(vendor)))).toMatchObject({
      code: "model-cut-off",
      values: { tokens: 2000 },
    });
  });
});

test('a flow with a " in a category takes that branch, however the model writes it', async () => {
  const server = await serving(({ schema }) =>
    sortingInto(server.requests.length === 1 ? schema.properties.category.enum[0] : '27" screens'),
  );
  const flow = flowOf({
    sort: { kind: "classify", categories: { '27" screens': { next: "reply" }, thanks: {} } },
    reply: { kind: "reply", template: "In stock." },
  });
  const app = await startApp({ flow, env: server.envFor("openai") });
  await app.receive([{ text: "Do you have one?" }, { from: "petr@example.com", text: "Any left?" }]);
  await app.settle();
  expect((await app.conversations()).map(({ run }) => run.category)).toEqual(Array(2).fill('27" screens'));
});

test.each([
  ["google", /thought_signature/],
  ["deepseek", /reasoning_content/],
  ["mistral", /length of 9/],
])("the scripted %s refuses a second turn that does not bring back what it gave", async (vendor, breach) => {
  const server = await serving([calling("look"), { text: "Done" }]);
  const forgetful = {
    async wrapGenerate({ doGenerate }) {
      const answer = await doGenerate();
      const [{ providerMetadata, ...call }] = answer.content.filter(({ type }) => type === "tool-call");
      return { ...answer, content: [vendor === "mistral" ? { ...call, toolCallId: "call_1" } : call] };
    },
  };
  const model = await offlineModel(server.envFor(vendor)).languageModel({ purpose: "test", middleware: [forgetful] });
  const tools = { look: tool({ inputSchema: z.object({}), execute: () => "Seen" }) };
  await expect(
    generateText({ ...CALL_SETTINGS, model, prompt: "Hi", tools, stopWhen: isStepCount(2) }),
  ).rejects.toMatchObject({ problem: { code: "model-refused", message: expect.stringMatching(breach) } });
});

test("a tool with anyOf at its root is accepted once the root is plain", async () => {
  const by = (key) => ({
    type: "object",
    properties: { [key]: { type: "string" }, shop: {} },
    required: [key, "shop"],
  });
  const schema = { anyOf: [by("id"), { $ref: "#/$defs/email" }], $defs: { email: by("email") } };
  const server = await serving([{ text: "Done" }]);
  const model = await offlineModel(server.envFor("anthropic")).languageModel({ purpose: "test" });
  const offering = (inputSchema) =>
    generateText({ ...CALL_SETTINGS, model, prompt: "Hi", tools: { find: { inputSchema: jsonSchema(inputSchema) } } });
  await expect(offering(schema)).rejects.toThrow(/anyOf/);
  await offering(withPlainRoot(schema));
  expect(server.requests.at(-1).body.tools[0].input_schema).toMatchObject({
    properties: { id: { type: "string" }, email: { type: "string" } },
    required: ["shop"],
  });
});

test.each([
  ["openai", 429, { error: { code: "insufficient_quota", message: "You exceeded your current quota" } }, "no-credit"],
  ["anthropic", 400, { type: "error", error: { message: "Your credit balance is too low" } }, "no-credit"],
  ["deepseek", 402, { error: { message: "Insufficient Balance" } }, "no-credit"],
  ["google", 429, [{ error: { code: 429, message: "Your prepayment credits are depleted" } }], "no-credit"],
  ["google", 429, { error: { code: 429, message: "You exceeded your current quota" } }, "busy"],
  ["google", 400, { error: { code: 400, message: "API key not valid. Please pass a valid API key." } }, "bad-key"],
  ["openai", 403, { error: { message: "Country, region, or territory not supported" } }, "forbidden"],
  ["azure", 403, { error: { code: "403", message: "Access denied due to Virtual Network rules" } }, "forbidden"],
  ["mistral", 401, { message: "Unauthorized" }, "bad-key"],
  ["anthropic", 400, { error: { message: "prompt is too long: 210000 tokens > 200000 maximum" } }, "context-full"],
  ["ollama", 400, { error: "the input length exceeds the context length" }, "context-full"],
  ["ollama", 404, { error: "model 'qwen3:8b' not found" }, "refused"],
])("%s's %i %j is %s", async (vendor, status, body, code) => {
  const server = await serving([{ status, body }]);
  expect(await problemOf(offlineModel(server.envFor(vendor)))).toMatchObject({ code: `model-${code}` });
});

test.each([
  ["never calls it", () => ({ text: "On Thursday, I guess." }), "model-no-tools"],
  ["ignores its result", ({ results }) => (results.length ? { text: "No idea." } : undefined), "model-no-tools"],
  ["is refused tools", () => ({ status: 400, body: { error: "gemma does not support tools" } }), "model-no-tools"],
  ["is down by then", () => ({ status: 503 }), "model-down"],
])("the test in Settings fails for a model that is offered a tool and %s", async (_case, answer, code) => {
  const server = await serving((request) => (request.tools.length && answer(request)) || passingTheProbe(request));
  const app = await startApp({ env: server.envFor("ollama") });
  await expect(app.call("testModel")).rejects.toMatchObject({ problem: { code } });
});

test("Azure is asked not to store the mail, and needs an address", async () => {
  const server = await serving([sortingInto("refund")]);
  await offlineModel(server.envFor("azure")).structured(QUESTION);
  expect(server.requests[0].body.store).toBe(false);
  expect(() => offlineModel({ SORTROOM_MODEL: "azure:ours" })).toThrow(/address/);
});

describe("Ollama", () => {
  test("is given its context, keeps its own temperature, and gets one call at a time", async () => {
    const server = await serving(() => ({ ...sortingInto("refund"), delay: 20 }));
    const model = offlineModel(server.envFor("ollama"));
    await Promise.all(Array.from({ length: 8 }, () => model.structured(QUESTION)));
    expect(server.mostAtOnce).toBe(1);
    expect(server.requests[0].body.options).toEqual({ num_ctx: 16_384, num_predict: 2000 });
  });

  test("is known by its port when it is named as a compatible server", () => {
    const model = offlineModel({ SORTROOM_MODEL: "openai:qwen3:8b", OPENAI_BASE_URL: "http://localhost:11434/v1" });
    expect(model.contextSize).toBe(16_384);
  });

  test("is never sent a prompt that does not fit, and the answer gets only the room that is left", async () => {
    const server = await serving(() => sortingInto("refund"));
    const model = offlineModel({ ...server.envFor("ollama"), SORTROOM_MODEL_CONTEXT: "2048" });
    const long = (words) => ({ ...QUESTION, prompt: "word ".repeat(words) });
    expect(await problemOf(model, long(2000))).toMatchObject({ code: "model-context-full" });
    expect(server.requests).toEqual([]);
    await model.structured(long(1000));
    expect(server.requests[0].body.options.num_predict).toBeLessThan(1048);
  });
});
