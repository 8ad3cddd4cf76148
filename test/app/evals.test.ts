import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { perform } from "#server/operations/perform.ts";
import { flowOf, PERSON, startApp } from "../support/app.ts";
import { calling, replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";

const sorting = (keywords = []) =>
  flowOf({
    sort: { kind: "classify", categories: { refund: { keywords, next: "answer" }, thanks: {} } },
    answer: { kind: "reply", template: "Your money is back within 14 days." },
  });

async function startEvals({ flow = sorting(), script = () => sortingInto("refund"), env = {} } = {}) {
  const model = await startModelServer(script);
  onTestFinished(model.stop);
  const app = await startApp({ flow, env: { ...model.env, ...env } });
  const { flowId } = app;
  const upload = (content, name = "cases.jsonl", encoding = undefined) =>
    perform(
      "importCases",
      { flowId, name, encoding },
      { store: app.store, actor: PERSON, upload: Readable.from([Buffer.from(content)]) },
    );
  return {
    app,
    model,
    upload,
    add: (...cases) => upload(cases.map((one) => JSON.stringify(one)).join("\n")),
    cases: async (actor = PERSON) => (await app.call("listCases", { flowId }, actor)).items.reverse(),
    async run(options = {}) {
      const { id } = await app.call("startEval", { flowId, ...options });
      await app.settle();
      const run = await app.call("getEval", { id });
      return { ...run, results: run.cases.map(({ result }) => result) };
    },
  };
}

test("a handled mail becomes a case once, and then judges another model without sending anything", async () => {
  const { app, model, cases, run } = await startEvals();
  await app.receive({ subject: "My money", text: "I want it back." });
  await app.settle();
  const [{ id: conversationId }] = await app.conversations();
  await app.call("saveCase", { conversationId });
  await app.call("saveCase", { conversationId });
  expect(await cases()).toMatchObject([{ name: "My money", expected: { category: "refund", outcome: "reply" } }]);
  expect(await cases({ ...PERSON, mailboxIds: ["another"] }).catch(({ kind }) => kind)).toBe("missing");

  model.script = (request) => sortingInto(request.model === "scripted" ? "refund" : "thanks");
  expect((await run()).totals).toMatchObject({ passed: 1, calls: 1, steps: 2, cost: null });
  const other = await run({ model: "openai:cheaper" });
  expect(other.results[0].misses).toEqual([
    { check: "category", expected: "refund", got: "thanks" },
    { check: "outcome", expected: "reply", got: "done" },
  ]);
  expect(await app.drafts()).toHaveLength(1);
  expect(app.sentMail()).toEqual([]);
});

test("a corrected category becomes a case, which the model still fails", async () => {
  const { app, cases, run } = await startEvals();
  await app.receive({ text: "The refund came, thank you." });
  await app.settle();
  const [conversation] = await app.conversations();
  await app.call("saveCase", { conversationId: conversation.id });
  await app.call("correctCategory", { id: conversation.runId, category: "thanks" });
  await app.settle();

  expect((await cases()).map(({ source, expected }) => [source, expected])).toEqual([
    ["correction", { category: "thanks", also: [], route: "workflow" }],
  ]);
  expect((await run()).results).toMatchObject([{ verdict: "failed", rung: "model" }]);
});

test("two versions of a flow are scored on the same cases", async () => {
  const { app, add, run } = await startEvals();
  await add({ text: "Refund, please", category: "Refund", includes: ["14 days"], excludes: ["4 days"], maxCalls: 0 });
  const { revision } = await app.call("getFlow", { id: app.flowId });
  await app.call("saveFlowDraft", { id: app.flowId, base: revision, definition: sorting(["refund"]) });

  expect((await run({ version: 1 })).totals).toMatchObject({ passed: 1, calls: 1, needlessCalls: 1 });
  expect((await run()).totals).toMatchObject({ passed: 1, calls: 0, needlessCalls: 0, cost: 0 });
  expect((await app.call("listEvals", { flowId: app.flowId })).items.map(({ version }) => version)).toEqual([null, 1]);
});

test("an agent's path is scored: repeated and uncalled-for tools are needless", async () => {
  const search = calling("search_knowledge", { query: "returns" });
  const { app, add, run } = await startEvals({
    flow: flowOf({ answer: { kind: "agent", instructions: "Answer." } }),
    script: [search, calling("read_thread"), search, replyingWith("You have 30 days.")],
  });
  await app.call("saveKnowledge", { title: "Returns", text: "Within 30 days." });
  await add({ text: "Returns?", includes: ["30 OR thirty", "free"], tools: ["search_knowledge"] });

  expect((await run()).results).toMatchObject([
    {
      verdict: "failed",
      misses: [{ check: "includes", expected: "free" }],
      tools: ["search_knowledge", "read_thread", "search_knowledge", "propose_reply"],
      needlessCalls: 2,
      usage: { calls: 5 },
    },
  ]);
});

test("a failing model never passes a case that expects a person, and a busy one is waited for", async () => {
  const { model, add, run } = await startEvals({ script: [{ status: 500 }] });
  await add({ text: "Odd", outcome: "person" });
  expect((await run()).results).toMatchObject([{ verdict: "error", outcome: "person" }]);
  model.script = () => ({ text: "I would rather not." });
  expect((await run()).results).toMatchObject([{ verdict: "failed", misses: [{ check: "answer" }] }]);
  model.script = [{ status: 429, headers: { "retry-after": "1" } }, sortingInto("thanks")];
  expect((await run()).results).toMatchObject([{ category: "thanks", usage: { calls: 1 } }]);
});

test("a run stops at the spending cap", async () => {
  const { model, add, run } = await startEvals({
    script: () => ({ ...sortingInto("refund"), usage: { input: 500, output: 1000 } }),
    env: { SORTROOM_MODEL: "openai:gpt-4o", SORTROOM_DAILY_BUDGET: "0.1", SORTROOM_MODEL_PRICE: "2.5/10" },
  });
  await add(...Array.from({ length: 40 }, (_, at) => ({ text: `Mail ${at}`, category: "refund" })));
  const { status, problem, totals } = await run();
  expect([status, problem.code]).toEqual(["stopped", "daily-budget-spent"]);
  expect(totals.passed).toBe(model.requests.length);
  expect(totals.cost).toBeGreaterThan(0);
  expect(totals.cost).toBeLessThanOrEqual(0.1);
});

test("a spreadsheet's CSV reads like JSON Lines, and importing again adds nothing", async () => {
  const { app, upload, cases } = await startEvals();
  const csv = `\ufeffTesty podpory;;;\r\n\r\nPředmět;Zpráva ;Kategorie;Obsahuje;Poznámka\r\nPeníze;"Dobrý den;\r\nchci je zpět";refund;14 | money;x\r\n;;;;\r\nBrigáda;Hledám práci;otherwise;;\r\n`;
  expect(await upload(csv, "cases.csv")).toEqual({ added: 2, updated: 0, ignored: ["Poznámka"] });
  const expected = [
    { name: "Peníze", expected: { category: "refund", includes: ["14", "money"] } },
    { name: "Brigáda", expected: { category: null } },
  ];
  expect(await cases()).toMatchObject(expected);
  expect(await upload(csv, "cases.csv")).toMatchObject({ added: 0, updated: 2 });

  const { download } = await app.call("exportCases", { flowId: app.flowId });
  expect(await upload(download.content)).toMatchObject({ added: 0, updated: 2, ignored: [] });
  expect(await cases()).toMatchObject(expected);
});

test("a bad file names the place, and none of it is imported", async () => {
  const { upload, cases } = await startEvals();
  const good = '{"text": "Hi", "category": "thanks"}\n';
  for (const [content, message] of [
    [`${good}\n{"text": "Hi",`, "Line 3: It is not JSON"],
    [`${good}{"text": "Hi"}`, "Line 2: It expects nothing"],
    [`${good}{"text": "Hi", "outcome": "maybe"}`, "Line 2: outcome: Choose one of these"],
    [`${good}{"category": "thanks"}`, "Line 2: It has no mail"],
    [good.repeat(5001), "5000 cases"],
    [Buffer.from([0x7b, 0xe1]), "not text in utf-8"],
    ["", "no cases"],
  ])
    await expect(upload(content)).rejects.toThrow(message);
  expect(await cases()).toEqual([]);
});
