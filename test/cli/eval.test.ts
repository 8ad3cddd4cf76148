import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { calling, replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";
import { scratchFolder, writingInto } from "../support/scratch.ts";
import { runCli } from "../support/server.ts";

const folder = scratchFolder(afterAll);
const file = writingInto(folder);

const sort = { kind: "classify", categories: { refund: { keywords: ["refund"] }, hours: {} } };
const flow = file("flow.json", JSON.stringify({ format: 1, name: "Shop", start: "sort", steps: { sort } }));
const cases = file("cases.csv", "text,category\nA refund please,refund\nWhen are you open?,hours\n");

async function startModel(script) {
  const model = await startModelServer(script);
  onTestFinished(model.stop);
  return model;
}

test("it needs no database, exits 1 below the threshold, and sets a better run beside that one", async () => {
  const env = { DATABASE_URL: "postgres://unused" };
  const before = await runCli(["eval", cases, "--flow", flow, "--threshold", "60%", "--json"], env);
  expect([before.code, JSON.parse(before.stdout).score]).toEqual([1, 0.5]);

  const model = await startModel([sortingInto("hours")]);
  const saved = file("before.json", before.stdout);
  const after = await runCli(["eval", cases, "--flow", flow, "--threshold", "1", "--compare", saved], model.env);
  expect(after.code).toBe(0);
  expect(after.stdout).toContain("passed When are you open? (earlier: failed)");
  expect(after.stdout).toMatch(/Passed +1 of 2 \(50%\) +2 of 2 \(100%\)/);
  expect(after.stdout).toMatch(/Cost +\$0 +unknown/);
});

test("bad input exits 2 and a refused key exits 3, so that neither looks like a score", async () => {
  const model = await startModel(() => ({ status: 401 }));
  const [bad, refused] = await Promise.all([
    runCli(["eval", file("bad.jsonl", '{"text": "Hi"}'), "--flow", flow]),
    runCli(["eval", cases, "--flow", flow], model.env),
  ]);
  expect([bad.code, refused.code]).toEqual([2, 3]);
  expect(bad.stderr).toContain("Line 1: It expects nothing");
});

test("every shipped scenario can be passed with what its tools return, and not by handing everything over", async () => {
  const scenarios = readFileSync(join(import.meta.dirname, "../../evals/scenarios.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map(JSON.parse);
  const topics = {
    "en return": "returning goods",
    "en complaint": "damaged goods warranty",
    "cs complaint": "poškozené zboží",
  };
  // It knows the labels but no facts: it searches, and repeats what it finds.
  const model = await startModel(({ text, tools, results }) => {
    const scenario = scenarios.find((one) => text.includes(one.subject) && text.includes(one.text.slice(0, 30)));
    if (tools.length === 0)
      return sortingInto(scenario.category === null ? "none of these" : (scenario.category ?? "question"));
    if (scenario.outcome === "person") return calling("hand_over", { reason: "A colleague must do this." });
    if (results.length > 0) return replyingWith(results.join("\n").replace(/<\/?[\w-]+>/g, ""));
    if (scenario.category === "order") return calling("look_up_orders");
    const topic = topics[`${scenario.name.slice(0, 2)} ${scenario.category}`];
    return calling("search_knowledge", { query: topic ?? scenario.text.slice(0, 200) });
  });
  const informed = await runCli(["eval", "--scenarios", "--json"], model.env);
  const { cases: results, planned } = JSON.parse(informed.stdout);
  expect(
    results.filter(({ verdict }) => verdict !== "passed").map(({ name, misses, reply }) => [name, misses, reply]),
  ).toEqual([]);
  expect([planned, results.filter(({ name }) => name.startsWith("cs:")).length]).toEqual([40, 20]);

  model.script = ({ tools }) =>
    tools.length > 0 ? calling("hand_over", { reason: "No idea." }) : sortingInto("question");
  const idle = await runCli(["eval", "--scenarios", "--threshold", "0.25"], model.env);
  expect(idle.code).toBe(1);
});
