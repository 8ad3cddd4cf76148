import { describe, expect, test } from "vitest";
import { startAgent } from "../support/agent.ts";
import { calling, replyingWith, VENDORS } from "../support/model-server.ts";

const ORDERS = calling("shop__list_orders");
const REFUND = calling("shop__refund", { order: "1001", amount: 1299 });
const together = (...answers) => ({ text: "I will look.", calls: answers.flatMap(({ calls }) => calls) });

describe.each(Object.keys(VENDORS))("on %s, the agent's turns are accepted", (vendor) => {
  test("after parallel calls, a pause, a restart and a rewind", async () => {
    const script = [
      together(ORDERS, calling("read_thread")),
      together(REFUND, calling("shop__read_page", { page: "returns" })),
      replyingWith("Refunded."),
      replyingWith("We have refunded you."),
    ];
    const { app, model, shop, handle, outcome, turns } = await startAgent(script, { shop: true, vendor });
    const { request } = await handle();
    expect(model.breaches).toEqual([]);
    await app.restart();
    await app.call("decideToolCall", { id: request.id, approve: true });
    const { run, events, draft } = await outcome();
    expect([model.breaches, draft?.text]).toEqual([[], "Refunded."]);

    await app.call("rewindAgent", { runId: run.id, eventId: events.findLast(({ type }) => type === "turn").id });
    expect([(await outcome()).draft.text, model.breaches]).toEqual(["We have refunded you.", []]);
    expect(turns().map(({ results }) => results.length)).toEqual([0, 2, 4, 4]);
    expect(shop.calls.map(({ name }) => name)).toEqual(["list_orders", "refund", "read_page"]);
    expect(JSON.stringify(events)).not.toContain("providerOptions");
  });

  test("after an empty answer and a malformed name", async () => {
    const script = [calling("read_thread"), { text: "" }, calling("no such.tool"), replyingWith("Hello.")];
    const { model, handle } = await startAgent(script, { vendor });
    expect([(await handle()).draft?.text, model.breaches]).toEqual(["Hello.", []]);
  });
});

test.each(["google", "mistral", "deepseek", "anthropic"])(
  "%s takes over a run that another model began",
  async (next) => {
    const script = [ORDERS, REFUND, replyingWith("Refunded.")];
    const { app, model, handle, outcome, turns } = await startAgent(script, { shop: true, vendor: "azure" });
    const { request } = await handle();
    await app.stop();
    Object.assign(app.env, model.envFor(next));
    await app.start();
    await app.call("decideToolCall", { id: request.id, approve: true });
    expect([(await outcome()).draft?.text, model.breaches]).toEqual(["Refunded.", []]);
    expect(turns().map(({ vendor }) => vendor)).toEqual(["azure", "azure", next]);
  },
);

test("a model's small context makes the agent summarise, whatever its step allows", async () => {
  let page = 0;
  const script = ({ tools }) => {
    if (tools.length === 0) return { json: { summary: "It read some pages." } };
    return ++page < 9 ? calling("shop__read_page", { page: String(page) }) : replyingWith("Here it is.");
  };
  const options = { shop: true, vendor: "ollama", env: { SORTROOM_MODEL_CONTEXT: "4096" } };
  const { model, shop, handle } = await startAgent(script, options);
  shop.tools.read_page.run = () => "Returns are free within thirty days. ".repeat(300);
  const { draft, events } = await handle();
  expect([draft?.text, model.breaches]).toEqual(["Here it is.", []]);
  expect(events.map(({ type }) => type)).toContain("summary");
});
