// Runs Sortroom against a real Ollama with a tiny model. It checks the protocol, not quality. See docs/measurements.md.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { generateText, isStepCount, type ModelMessage, tool } from "ai";
import { z } from "zod";
import { messageOf } from "#platform/base/errors.ts";
import { CALL_SETTINGS } from "#platform/models/model.ts";
import { offlineModel } from "#platform/models/models.ts";
import { probeAnswer, probeTools } from "#platform/models/probe.ts";
import { mailFrom } from "../test/support/mail.ts";
import { startOllama } from "../test/support/ollama.ts";

const MAILS = [
  "Where is my parcel? I ordered it two weeks ago.",
  "The kettle arrived broken and I want my money back.",
  "Do you have a bigger monitor in stock?",
  "Kdy mi dorazí zásilka?",
  "Please refund order 1042.",
  "The courier never came.",
  "How wide is the large screen?",
  "Thank you, everything is fine now.",
];

const [repository = "HuggingFaceTB/SmolLM2-135M-Instruct"] = process.argv.slice(2);
const ollama = await startOllama(repository, join(homedir(), ".cache", "sortroom", "real-model"));
const model = offlineModel(ollama.env);
assert(model);
const scratch = mkdtempSync(join(tmpdir(), "sortroom-real-model-"));
console.log(`Ollama ${ollama.version}, ${repository}`);

await check("A structured answer", async () => `${(await probeAnswer(model)).usage.inputTokens} tokens in`);

await check("A tool call, and the turn after it", async () => {
  // So weak a model calls a tool only by copying earlier turns.
  const examples = ["311", "5120", "77", "908"].flatMap((number): ModelMessage[] => {
    const call = { toolCallId: number, toolName: "look_up_order" };
    return [
      { role: "user", content: `Look up order ${number}.` },
      { role: "assistant", content: [{ type: "tool-call", ...call, input: { number } }] },
      { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: `Day ${number}` } }] },
      { role: "assistant", content: `It arrives on day ${number}.` },
    ];
  });
  async function secondPromptWith(result: string) {
    const { steps } = await generateText({
      ...CALL_SETTINGS,
      model: await model.languageModel({ purpose: "test" }),
      tools: { look_up_order: tool({ inputSchema: z.object({ number: z.string() }), execute: () => result }) },
      messages: [...examples, { role: "user", content: "Look up order 1042." }],
      stopWhen: isStepCount(2),
    });
    assert.deepEqual(steps[0]?.toolCalls[0]?.input, { number: "1042" });
    return Number(steps[1]?.usage.inputTokens);
  }
  // What it says next is a matter of quality, but the server's count shows that it was given the result.
  const [short, long] = [await secondPromptWith("Day 264"), await secondPromptWith("Day 264, in the early morning")];
  assert(long > short, "The tool's result is not in the prompt.");
  return "the call is read, and its result reaches the model";
});

await check("The tool test of Settings", () =>
  probeTools(model).then(
    () => "the model passes it",
    (error) => {
      assert.equal(error.problem?.code, "model-no-tools", messageOf(error));
      return "the model fails it, and Settings would say so";
    },
  ),
);

await check("A prompt longer than the model was trained for", async () => {
  // Sortroom's context has room for it, so the server must refuse it, and not cut it.
  const request = { purpose: "test", instructions: "Count.", prompt: "one ".repeat(12_000), schema: z.object({}) };
  await assert.rejects(
    model.structured(request),
    (error) => error.problem.code === "model-context-full" || assert.fail(error),
  );
  return "refused";
});

await check("Sorting eight mails at once", async () => {
  const categories = Object.fromEntries(
    ["delivery", "refund", '27" monitors'].map((name) => [name, { next: "reply" }]),
  );
  const verdicts = await triage(MAILS, {
    sort: { kind: "classify", categories, otherwise: "reply" },
    reply: { kind: "reply", template: "Noted." },
  });
  for (const { rung, outcome, reason } of verdicts) assert.deepEqual([rung, outcome], ["model", "draft"], reason);
  return verdicts.map(({ category }) => category ?? "none").join(", ");
});

await check("The agent", async () => {
  const verdicts = await triage(MAILS.slice(0, 2), { agent: { kind: "agent", instructions: "Answer the customer." } });
  for (const { outcome, reason } of verdicts) {
    assert(
      ["person", "draft"].includes(outcome),
      `A model's text must wait for a person, but the outcome is ${outcome}.`,
    );
    assert.doesNotMatch(reason ?? "", /server|did not answer/, reason);
  }
  return verdicts.map(({ outcome, reason }) => `\n      ${outcome}: ${reason ?? "waits for approval"}`).join("");
});

await ollama.stop();
rmSync(scratch, { recursive: true });

async function check(title: string, run: () => Promise<string>) {
  const start = performance.now();
  const [verdict, found] = await run().then(
    (text) => ["ok", text],
    (error) => ["FAIL", messageOf(error)],
  );
  if (verdict === "FAIL") process.exitCode = 1;
  console.log(`${verdict.padEnd(4)}  ${title} (${Math.round((performance.now() - start) / 1000)} s): ${found}`);
}

async function triage(texts: string[], steps: object) {
  const folder = mkdtempSync(join(scratch, "mail-"));
  for (const [at, text] of texts.entries()) writeFileSync(join(folder, `${at}.eml`), mailFrom({ text }));
  const flow = `${folder}.json`;
  writeFileSync(flow, JSON.stringify({ format: 1, name: "Real model", start: Object.keys(steps)[0], steps }));
  const command = [join(import.meta.dirname, "../lib/server/cli/main.ts"), "triage", folder, "--flow", flow, "--json"];
  const { stdout } = await promisify(execFile)(process.execPath, command, { env: ollama.env });
  const verdicts = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(verdicts.length, texts.length);
  return verdicts;
}
