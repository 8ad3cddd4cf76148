import { describe, expect, onTestFinished, test } from "vitest";
import { advance, runStep } from "#engine/flow/advance.ts";
import { keptForPeople } from "#engine/flow/branches.ts";
import { compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import { givenToAgent } from "#engine/flow/take-over.ts";
import { offlineModelPorts } from "#server/cli/offline-ports.ts";
import { letter, shop, triage } from "../deciding/shop.ts";
import { warningsOf } from "../support/agent.ts";
import { calling, replyingWith, startModelServer, VENDORS } from "../support/model-server.ts";

const TWO = { text: "Where is my order 2026001? Please change the address to Brno.", asks: ["status", null] };
const TWO_ORDERS = { text: "Where are orders 2026001 and 2026002?", asks: ["status"] };
const letterTo = (body) => letter(body).replace("{{ sender.name }}", "Dana Reed");
const proposing = (input) => calling("propose_reply", input);
const running = (branch, values = undefined) => calling("run_branch", { branch, values });
const statuses = ({ decision }) => decision.requests.map(({ status, by }) => by ?? status);
const hook = (next = undefined) => ({ kind: "webhook", url: "https://erp.example/hook", send: "automatic", next });

/** The real agent with no database, as in `sortroom triage`, after a Sort step that reads the mail as `asks` says. */
async function takeOver(flow, mail, script, { critic = undefined, vendor = "compatible", ports = {} } = {}) {
  const model = await startModelServer(script);
  onTestFinished(model.stop);
  model.critic = critic ?? model.critic;
  const { input } = await triage(flow, mail);
  const { agent } = await offlineModelPorts(model.envFor(vendor));
  const run = await dryRun(compileFlow(flow), { ...input, ports: { ...input.ports, agent, ...ports } });
  const turns = model.requests.filter(({ tools }) => tools.length > 0);
  const tool = turns[0]?.body.tools.find((one) => one.function?.name === "run_branch")?.function;
  return {
    ...run,
    model,
    turns,
    results: turns.at(-1)?.results,
    offered: tool?.parameters.properties.branch.enum ?? [],
    reply: run.proposals.find(({ kind }) => kind === "reply"),
  };
}

describe("the agent that takes over", () => {
  test("is shown the requests, the text and the values as data, and writes only the rest", async () => {
    const run = await takeOver(shop(), TWO, [proposing({ text: "A colleague will change the address." })]);
    const [{ system, user }] = run.turns;
    for (const shown of ['2. Open: no category "Please change', "Order 2026001 is shipped.", '"status":"shipped"']) {
      expect(user).toContain(shown);
      expect(system + user.replace(/<untrusted>.*?<\/untrusted>/gs, "")).not.toContain(shown);
    }
    expect(run.reply.text).toBe(letterTo("Order 2026001 is shipped.\n\nA colleague will change the address."));
    expect([run.outcome, ...statuses(run)]).toEqual(["draft", "workflow", "agent"]);
  });

  test("gets the prompt of a lone agent for a mail that fits nothing", async () => {
    const mail = { text: "Do you sell gift cards?", asks: [null] };
    const sorted = await takeOver(shop(), mail, [replyingWith("Yes.")]);
    const alone = await takeOver({ ...shop(), start: "agent" }, mail, [replyingWith("Yes.")]);
    expect(sorted.model.requests.map(({ body }) => body)).toEqual(alone.model.requests.map(({ body }) => body));
  });

  test.each([
    letterTo("Order 2026001 is shipped.\n\nWe will ask the carrier."),
    "Hi Dana, order 2026001 is shipped. We will ask the carrier.",
    "We will ask the carrier. Order 2026001 is\nshipped!",
  ])("does not make the customer read the workflow's text twice: %j", async (text) => {
    const { reply } = await takeOver(shop(), TWO, [proposing({ text })]);
    expect(reply.text).toBe(letterTo("Order 2026001 is shipped.\n\nWe will ask the carrier."));
  });

  test.each([
    ["says so", { text: "I cannot tell yet.", leftOpen: [2] }, undefined],
    ["only repeats the workflow", { text: letterTo("Order 2026001 is shipped.") }, undefined],
    [
      "does not satisfy the critic",
      { text: "Have a nice day." },
      () => ({ json: { answersTheMail: false, missing: "The address.", falseClaims: [] } }),
    ],
  ])("leaves a request open if it %s", async (_, input, critic) => {
    const run = await takeOver(shop(), TWO, () => proposing(input), { critic });
    expect([run.outcome, ...statuses(run)]).toEqual(["person", "workflow", "open"]);
    expect(run.reply.text.match(/is shipped/g)).toHaveLength(1);
  });

  test("answers for all the requests once it replaces the text, and what follows that text waits for approval", async () => {
    const flow = shop({ status: { ...shop().steps.status, next: "tell" }, tell: hook() });
    const run = await takeOver(flow, TWO, [proposing({ text: "We will see.", replaces: true, leftOpen: [1] })]);
    expect([run.reply.text, run.outcome, ...statuses(run)]).toEqual(["We will see.", "person", "open", "agent"]);
    expect(run.proposals[1]).toMatchObject({ kind: "webhook", automatic: false });
  });

  test.each([
    ["in place of a whole answer", { asks: ["status"] }, "It left today."],
    ["after a partial one", TWO, letterTo("Order 2026001 is shipped.\n\nIt left today.")],
  ])("writes %s, when a person gives it the mail", async (_, mail, expected) => {
    const model = await startModelServer([replyingWith("It left today.")]);
    onTestFinished(model.stop);
    const first = await triage(shop(), { ...mail, agent: { handOver: { code: "unsure", message: "", remedy: "" } } });
    const { agent } = await offlineModelPorts(model.env);
    const input = { ...first.input, ports: { ...first.input.ports, agent }, facts: { unanswered: 1 } };
    const flow = compileFlow(shop());
    const { state } = await advance(flow, givenToAgent(first.state, first.reply), input, { type: "reconsidered" });
    const { effects } = await advance(flow, state, input, await runStep(flow, state, input, "work"));
    expect(effects.map(({ params }) => params.text)).toEqual([expected]);
  });

  test("is checked on the joint reply, with the workflow's text and earlier values as sources", async () => {
    const flow = shop({
      status: { kind: "reply", template: "A new delivery costs 89 Kč, see https://shop.example/x." },
    });
    const conversation = { foundEarlier: async () => ({ paid: { value: { total: "250 Kč" }, origin: "lookup" } }) };
    const text = "So you pay 89 Kč on top of 250 Kč, and not 120 Kč.";
    const run = await takeOver(flow, TWO, [proposing({ text })], { ports: { conversation } });
    expect(run.turns[0].user).toContain('paid: {"total":"250 Kč"}');
    expect(run.model.requests.at(-1).user).toContain(`The draft:\n<untrusted>\n${run.reply.text}\n`);
    expect(warningsOf(run.reply)).toEqual(["unsupported-fact: 120 Kč"]);
  });

  test("takes no text of a Write step for a source", async () => {
    const flow = shop({ status: { kind: "write", instructions: "Tell them." } });
    const { input } = await triage(flow, TWO);
    const ask = async () => ({ answer: { reply: "It costs 77 Kč.", reason: "" } });
    const ports = { model: { ...input.ports.model, ask } };
    const { reply } = await takeOver(flow, TWO, [replyingWith("We will ask.")], { ports });
    expect(warningsOf(reply)).toEqual(["unsupported-fact: 77 Kč"]);
  });
});

describe("a branch as a tool", () => {
  test.each(Object.keys(VENDORS).filter((vendor) => vendor !== "ollama"))(
    "gives its text and what it found, for a value that stands in the mail (%s)",
    async (vendor) => {
      const flow = shop({ status: { kind: "reply", template: "{{ number }} is {{ order.status }}, for 89 Kč." } });
      const script = [
        running("status", { number: 2026001 }),
        running("status", { number: "2026002" }),
        running("status", { number: "2026003" }),
        replyingWith("2026001 is shipped, for 89 Kč."),
      ];
      const { results, reply, model } = await takeOver(flow, TWO_ORDERS, script, { vendor });
      expect(model.breaches).toEqual([]);
      expect(results).toEqual([
        expect.stringMatching(/2026001 is shipped.*order: .*shipped/s),
        expect.stringContaining("found nothing that belongs to this sender"),
        expect.stringContaining("not in the mail"),
      ]);
      expect(reply).toMatchObject({ automatic: false, notes: { warnings: [], sources: [{ title: "status" }] } });
      expect(reply.origins).toContain("lookup");
    },
  );

  test("is offered only if it can give a text with no action, and is not kept for people", async () => {
    const categories = {
      switched: { route: "person", next: "finer" },
      told: { next: "tell" },
      filed: { next: "file" },
      late: { next: "pause" },
      nested: { next: "other" },
    };
    const flow = shop({
      categories,
      finer: { kind: "classify", categories: { hidden: { next: "hours" } } },
      other: {
        kind: "classify",
        categories: { open: { next: "hours" }, kept: { route: "person", next: "hours" }, drawn: { next: "lawyer" } },
      },
      tell: hook("hours"),
      file: { kind: "move", folder: "Filed", next: "hours" },
      pause: { kind: "wait", amount: 1, unit: "days", next: "hours" },
    });
    const run = await takeOver(flow, TWO, [running("hidden"), running("open"), replyingWith("Hello.")]);
    expect(run.offered).toEqual(["hours", "open"]);
    expect(run.results).toEqual([expect.stringMatching(/^Error/), expect.stringContaining("9 to 5")]);
  });

  test("is not offered to an agent that may use no look-ups", async () => {
    const flow = shop({ agent: { ...shop().steps.agent, tools: ["knowledge"] } });
    expect((await takeOver(flow, TWO, [replyingWith("Hello.")])).offered).toEqual([]);
  });

  const forShipped = (next) => ({
    look: { ...shop().steps.look, next: "which" },
    which: {
      kind: "if",
      branches: [{ conditions: [{ field: "variable", variable: "order.status", test: "present" }], next }],
      otherwise: "status",
    },
  });
  const script = () => [running("status", { number: "2026001" }), replyingWith("We will look.")];

  test.each([
    ["before", { ...forShipped("tell"), tell: hook("status") }],
    ["after", { status: { ...shop().steps.status, next: "tell" }, tell: { kind: "forward", to: "a@shop.example" } }],
  ])("gives no text that has an action %s it, and takes none", async (_, steps) => {
    const run = await takeOver(shop(steps), TWO_ORDERS, script());
    expect(run.results[0]).toMatch(/gives no text.*"status":"shipped"/s);
    expect([run.proposals.map(({ kind }) => kind), run.actions]).toEqual([["reply"], []]);
  });

  test("gives the mail to a person, and the agent nothing, where its conditions say so", async () => {
    const run = await takeOver(shop(forShipped("lawyer")), TWO_ORDERS, script());
    expect(run).toMatchObject({ outcome: "person", proposals: [], halt: { problem: { message: "Ask the lawyer." } } });
    expect(run.turns).toHaveLength(1);
  });

  test("gives no template a second time, even one that it gave an agent", async () => {
    const { facts } = await takeOver(shop(), TWO_ORDERS, script());
    const again = await takeOver(shop(), { ...TWO_ORDERS, facts: { sentTemplates: facts.sentTemplates } }, script());
    expect(again.results[0]).toContain("they already got that");
    expect(again.results[0]).not.toContain("is shipped");
  });

  test("brings its files, and the person who follows up its acknowledgement", async () => {
    const flow = shop({ status: { ...shop().steps.status, attachments: ["form"], next: "lawyer" } });
    const run = await takeOver(flow, TWO_ORDERS, script());
    expect(run.reply.attachments).toEqual(["form"]);
    expect(run.halt).toMatchObject({ type: "person", problem: { message: "Ask the lawyer." } });
  });
});

test("a look-up is kept for people when only their categories lead to it", () => {
  const kept = (categories, steps = {}) => [...keptForPeople(compileFlow(shop({ categories, ...steps })))];
  expect(kept({})).not.toContain("look");
  expect(kept({ status: { route: "person", next: "find" } })).toContain("look");
  expect(kept({}, { look: { ...shop().steps.look, next: "lawyer" } })).toContain("look");
  expect(kept({ legal: { route: "person", next: "find" } })).not.toContain("look");
});
