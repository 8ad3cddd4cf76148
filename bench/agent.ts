// Prompt sizes of the agent, and the CPU time of a classification, against a scripted model. Tokens are counted with
// OpenAI's o200k_base over the messages and tools of each request as JSON.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { z } from "zod";
import { compileFlow } from "#engine/flow/compile.ts";
import { parseMail } from "#engine/mail/parse.ts";
import { agent } from "#engine/steps/agent.ts";
import { runAgent } from "#features/agent/run-agent.ts";
import { refreshServer, saveServer, UNCHECKED } from "#features/agent/servers/servers.ts";
import { askModel } from "#features/learning/ask-model.ts";
import { createConfig, packagePath } from "#platform/base/config.ts";
import { openStore } from "#platform/db/store.ts";
import { modelFor } from "#platform/models/models.ts";
import { OPERATIONS } from "#server/operations/perform.ts";
import { mailFrom } from "../test/support/mail.ts";
import { calling, replyingWith, startModelServer } from "../test/support/model-server.ts";
import { shopTools, startToolServer } from "../test/support/tool-server.ts";

const CLASSIFICATIONS = 2000;

const dataDir = mkdtempSync(join(tmpdir(), "sortroom-bench-"));
const store = await openStore(
  createConfig(dataDir, "http://127.0.0.1", { SORTROOM_MODEL_CONCURRENCY: "64", SORTROOM_DAILY_BUDGET: "1000" }),
);
const mail = await parseMail(
  mailFrom({ subject: "My order", text: "Hello, where is my order? I paid for it a week ago. Thanks, Dana" }),
  { ours: [], receivedAt: Date.now() },
);

console.table({ ...(await hundredTools()), ...(await thirtySteps()), ...(await classifications()) });
await store.close();
rmSync(dataDir, { recursive: true });

/** Sortroom's own operations serve as definitions that nobody wrote for this benchmark. */
async function hundredTools() {
  const borrowed = [...OPERATIONS]
    .filter(([, { input }]) => input instanceof z.ZodObject && hasJsonSchema(input))
    .slice(0, 99)
    .map(([name, { summary, input }]) => [name, { description: summary, input: input.shape }]);
  const tools = { list_orders: { ...shopTools().list_orders }, ...Object.fromEntries(borrowed) };
  const task = () => [calling("shop__list_orders", { email: "dana@example.com" }), replyingWith("It has shipped.")];
  const listed = await promptSizes(tools, task(), { context: 1e6, tokens: 1e6, dollars: 100 });
  const searched = await promptSizes(tools, [calling("find_tools", { query: "list_orders" }), ...task()], {});
  const fewer = (small, large) => `${small} against ${large}: ${(100 - (100 * small) / large).toFixed(1)}% fewer`;
  const count = Object.keys(tools).length;
  return {
    [`${count} tools, tokens in the first prompt`]: fewer(searched[0], listed[0]),
    [`${count} tools, tokens in the largest prompt`]: fewer(Math.max(...searched), Math.max(...listed)),
    [`${count} tools, tokens in a run with one call`]: fewer(sum(searched), sum(listed)),
  };
}

async function thirtySteps() {
  const read = (folder) =>
    readdirSync(packagePath(folder))
      .map((name) => packagePath(folder, name))
      .filter((path) => /\.(md|json|ts)$/.test(path));
  const texts = {
    "English prose": read("docs"),
    "Czech text": read("messages"),
    JSON: read("drizzle/sqlite/meta"),
  };
  const rows = {};
  for (const [kind, files] of Object.entries(texts)) {
    const whole = files
      .map((file) => readFileSync(file, "utf8"))
      .join("\n")
      .repeat(20);
    const read_page = { ...shopTools().read_page, run: ({ page }) => whole.slice(page * 3000, page * 3000 + 20_000) };
    let step = 0;
    const script = ({ schema }) => {
      if (schema) return { json: { summary: whole.slice(0, 2000) } };
      return ++step < 30 ? calling("shop__read_page", { page: String(step) }) : replyingWith("Here it is.");
    };
    const sizes = await promptSizes({ read_page }, script, { steps: 30, tokens: 1e6, dollars: 100 });
    rows[`${step} steps, 20,000 characters of ${kind} each`] =
      `largest of ${sizes.length} prompts: ${Math.max(...sizes)} tokens`;
  }
  return rows;
}

/** Runs the agent to a draft, and returns the size of every prompt, the summaries' and the critic's included. */
async function promptSizes(tools, script, limits) {
  const [server, shop] = [await startModelServer(script), await startToolServer(tools)];
  await saveServer(store, {
    ...UNCHECKED,
    name: "shop",
    url: shop.url,
    auth: "token",
    secret: store.vault.seal(shop.token),
  });
  const known = await refreshServer(store, "shop");
  const policy = { readOnly: true, public: true, pin: null, disabled: false };
  await saveServer(store, { ...known, tools: known.tools.map((tool) => ({ ...tool, policy })) });

  const step = { instructions: "Answer the customer.", servers: ["shop"], limits };
  const flow = compileFlow({ format: 1, name: "Bench", start: "agent", steps: { agent: { kind: "agent", ...step } } });
  const mailbox = {
    id: "bench",
    source: "browser",
    address: "support@shop.example",
    senderName: "Shop",
    timeZone: "UTC",
  };
  const result = await runAgent(
    await modelFor(store, { name: "openai:scripted", baseUrl: server.url }),
    agent.settings.parse(step),
    { step: "agent", mail, unanswered: [mail], mailbox, variables: {}, now: Date.now(), ports: {} },
    { store, mailbox, flow, address: "dana@example.com", conversationId: null, runId: null },
  );
  await Promise.all([server.stop(), shop.stop()]);
  if (!result.propose || result.detail.failures > 0) throw new Error(JSON.stringify(result.handOver ?? result.detail));
  return server.requests.map(({ body }) =>
    countTokens(JSON.stringify([body.messages, body.tools, body.response_format])),
  );
}

/** The scripted model runs in a process of its own, so that its CPU time is not counted. */
async function classifications() {
  const code = `import(${JSON.stringify(packagePath("test/support/model-server.ts"))})
    .then(({ startModelServer, sortingInto }) => startModelServer(() => sortingInto("support")))
    .then(({ url }) => console.log(url))`;
  const server = spawn(process.execPath, ["--eval", code]);
  const baseUrl = String(await once(server.stdout, "data")).trim();
  const model = await modelFor(store, { name: "openai:scripted", baseUrl });
  const categories = ["billing", "support", "other"].map((name) => ({ name, description: `About ${name}` }));
  const before = process.cpuUsage();
  let left = CLASSIFICATIONS;
  const lane = async () => {
    while (left-- > 0) await askModel(model, { step: "sort", categories, mails: [mail], care: "balanced" });
  };
  await Promise.all(Array.from({ length: 64 }, lane)).finally(() => server.kill());
  const { user, system } = process.cpuUsage(before);
  return {
    [`${CLASSIFICATIONS} classifications under a cap`]: `${((user + system) / 1000 / CLASSIFICATIONS).toFixed(2)} ms of CPU each`,
  };
}

function hasJsonSchema(input) {
  try {
    return Boolean(z.toJSONSchema(input, { io: "input" }));
  } catch {
    return false;
  }
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
