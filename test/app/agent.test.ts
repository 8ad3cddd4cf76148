import { describe, expect, test, vi } from "vitest";
import { startAgent, warningsOf, withAttachment } from "../support/agent.ts";
import { calling, replyingWith } from "../support/model-server.ts";
import { pdfOf } from "../support/pdf.ts";

const thinking = (count) => calling("update_scratchpad", { plan: [`step ${count}`], facts: [], questions: [] });

test.each(["compatible", "anthropic"])(
  "a draft cites the knowledge base and waits for approval (%s)",
  async (vendor) => {
    const { app, handle, turns } = await startAgent(
      [
        { text: "<think>Policy first.</think>", ...calling("search_knowledge", { query: "vraceni" }) },
        replyingWith("Doprava stojí 89 Kč."),
      ],
      { vendor, env: { SORTROOM_MODEL_PRICE: "1/2" } },
    );
    await app.call("saveKnowledge", { title: "Vrácení zboží", text: "Zpětná doprava stojí 89,- Kč." });
    const { draft, run, events } = await handle({ text: "Kolik stojí vrácení?" });

    expect(turns()[1].results[0]).toContain("Zpětná doprava");
    expect(draft).toMatchObject({
      status: "pending",
      to: "dana@example.com",
      text: "Doprava stojí 89 Kč.",
      rung: "agent",
    });
    expect(draft.notes).toMatchObject({ sources: [{ title: "Vrácení zboží" }], warnings: [] });
    expect(app.sentMail()).toEqual([]);
    expect(events.map(({ type }) => type)).toEqual(["turn", "result", "turn", "review", "result", "end"]);
    expect(events[0].reasoning).toBe("Policy first.");
    expect(run.calls.map(({ purpose }) => purpose)).toEqual(["agent", "agent", "critic"]);
    expect(run.cost).toBeCloseTo(
      run.calls.reduce((sum, call) => sum + (call.inputTokens + 2 * call.outputTokens) / 1e6, 0),
      9,
    );
  },
);

test("it reads earlier mail and a PDF, and may say that it does not know", async () => {
  const { app, handle, turns } = await startAgent([
    calling("search_earlier_mail", { query: "zásilka" }),
    calling("read_attachment", { name: "Invoice.pdf" }),
    calling("hand_over", { reason: "No policy covers it." }),
  ]);
  await app.receive({ subject: "Loni", text: "O zásilce nic nevím." }, { history: true, receivedAt: Date.now() - 1e6 });
  const { place, handOver, draft } = await handle(
    withAttachment("invoice.pdf", "application/pdf", pdfOf(["Total 450"])),
  );

  expect(turns()[2].results).toEqual([expect.stringContaining("O zásilce"), expect.stringContaining("Total 450")]);
  expect({ place, draft }).toEqual({ place: "person", draft: undefined });
  expect(handOver.message).toContain("No policy covers it.");
});

describe("a model that goes wrong", () => {
  test("is told how to correct invented arguments and malformed JSON", async () => {
    const { handle, turns, shop } = await startAgent(
      [
        calling("shop__read_page", { url: "/returns" }),
        calling("shop__read_page", '{"page": "ret'),
        calling("shop__read_page", { page: "returns" }),
        replyingWith("See our returns page."),
      ],
      { shop: true },
    );
    const { draft } = await handle();
    const [invented, malformed] = turns()[2].results;
    expect(invented).toMatch(/url.*The arguments are \{page\}/);
    expect(malformed).toContain("valid JSON");
    expect(shop.calls).toEqual([{ name: "read_page", input: { page: "returns" } }]);
    expect(draft.status).toBe("pending");
  });

  test.each(["constructor", "__proto__"])("is told that %s is no tool", async (name) => {
    const { handle, turns } = await startAgent([calling(name), replyingWith("Hello.")]);
    expect((await handle()).draft.text).toContain("Hello.");
    expect(turns()[1].results).toEqual([expect.stringContaining("There is no tool")]);
  });

  test("may put its arguments in a code fence", async () => {
    const { handle } = await startAgent([calling("propose_reply", '```json\n{"text": "Hello."}\n```')]);
    expect((await handle()).draft.text).toContain("Hello.");
  });

  test("is stopped in a loop, and the handover says what it did", async () => {
    const { handle, turns, shop } = await startAgent(() => calling("shop__list_orders"), { shop: true });
    const { handOver } = await handle();
    expect(handOver).toMatchObject({
      code: "agent-failed",
      message: expect.stringContaining("shop__list_orders: You already made"),
    });
    expect([turns().length, shop.calls.length]).toEqual([4, 1]);
  });

  test("hands over after three failures of any kind", async () => {
    const { handle } = await startAgent([{ text: "Banana." }, calling("teleport"), {}]);
    const { handOver } = await handle();
    expect(handOver.message).toMatch(/without calling a tool.*no tool called teleport/);
  });

  test("gets one chance to take back a false claim of success, and then the approver is warned", async () => {
    const claim = "We have refunded your order.";
    const { handle, model, turns } = await startAgent(() => replyingWith(claim));
    model.critic = () => ({ json: { answersTheMail: true, missing: null, falseClaims: [claim] } });
    const { draft } = await handle();
    expect(model.requests[1].user).toMatch(/Actions taken:\s*<untrusted>\s*None/);
    expect(turns()[1].results[0]).toContain("Nothing shows that this happened");
    expect(warningsOf(draft)).toEqual([`false-claim: ${claim}`]);
  });

  test("cannot make an invented fact true by writing it down first", async () => {
    const { handle, model } = await startAgent(
      [
        calling("shop__list_orders"),
        calling("run_script", { code: "return '500 Kč'" }),
        calling("update_scratchpad", { plan: [], facts: ["Due 3 March 2031"], questions: [] }),
        replyingWith("You paid 1 299 Kč. We owe 500 Kč by 3 March 2031, see https://evil.example/pay."),
      ],
      { shop: true },
    );
    model.critic = [{ text: "Looks fine!" }];
    const { draft } = await handle({ text: "Confirm at https://evil.example/pay" });
    expect(warningsOf(draft)).toEqual([
      "draft-not-reviewed",
      "unsupported-fact: 3 March 2031",
      "unsupported-fact: 500 Kč",
      "fact-only-in-mail: https://evil.example/pay",
    ]);
  });
});

describe("limits", () => {
  test.each([
    ["steps", { steps: 3 }, {}, 3],
    ["tokens", { tokens: 9000 }, { usage: { input: 4000, output: 100 } }, 2],
    ["tokens", { tokens: 4000 }, { usage: null }, 2],
    ["dollars", { dollars: 0.03 }, { usage: { input: 12_000, output: 0 } }, 2],
    ["seconds", { seconds: 3 }, { fault: "hang" }, 1],
  ])("the limit on %s ends the run", async (unit, limits, answer, calls) => {
    const { app, model, outcome } = await startAgent(({ results }) => ({ ...thinking(results.length), ...answer }), {
      step: { limits },
      env: { SORTROOM_MODEL_PRICE: "1/1" },
    });
    await app.receive({});
    await vi.waitFor(async () => expect((await outcome()).handOver?.code).toBe(`agent-out-of-${unit}`), 30_000);
    expect(model.requests.length).toBeLessThanOrEqual(calls + Number(answer.usage === null));
    expect(model.requests.length).toBeGreaterThanOrEqual(calls);
  });

  test("a spent budget sends the mail to a person", async () => {
    const { handle, model } = await startAgent(() => ({ ...thinking(1), usage: { input: 45_000, output: 0 } }), {
      env: { SORTROOM_MODEL_PRICE: "1/1", SORTROOM_DAILY_BUDGET: "0.05" },
    });
    const { handOver, run } = await handle();
    expect([handOver.code, model.requests.length, run.cost]).toEqual(["daily-budget-spent", 1, 0.045]);
  });

  test("a busy server at the critic's call delays the draft, whose turn is not paid for again", async () => {
    const { app, model, outcome, turns } = await startAgent([replyingWith("Hello.")]);
    const passed = { json: { answersTheMail: true, falseClaims: [], missing: null } };
    model.critic = [{ status: 429, headers: { "retry-after-ms": "50" } }, passed];
    await app.receive({});
    await vi.waitFor(async () => expect(warningsOf((await outcome()).draft)).toEqual([]), { timeout: 40_000 });
    expect([turns().length, model.requests.length]).toEqual([1, 3]);
  });

  test("after a 429, a restart and a time-out it carries on without paying again", async () => {
    const { app, model, handle, outcome, shop } = await startAgent(
      [calling("shop__list_orders"), { status: 429, headers: { "retry-after": "1" } }],
      { shop: true, env: { SORTROOM_MODEL_TIMEOUT: "3" } },
    );
    model.script.push({ fault: "hang" }, replyingWith("It has shipped."));
    expect((await handle()).place).toBe("waiting");
    await app.restart();
    await vi.waitFor(async () => expect((await outcome()).draft?.text).toBe("It has shipped."), {
      timeout: 40_000,
      interval: 200,
    });
    const { run } = await outcome();
    expect(run.calls.map(({ status }) => status)).toEqual(["ok", "model-busy", "model-timeout", "ok", "ok"]);
    expect([shop.calls.length, run.modelCalls]).toEqual([1, 5]);
  });
});

describe("a small context", () => {
  test("an oversized result comes as an excerpt, and the rest can be read", async () => {
    const { handle, turns, shop } = await startAgent(
      [
        calling("shop__read_page", { page: "terms" }),
        calling("read_result", { ref: "r0.0", find: "zaruka" }),
        replyingWith("Two years."),
      ],
      { shop: true },
    );
    shop.tools.read_page.run = () => `${"Filler. ".repeat(20_000)}Záruka trvá dva roky.${" More.".repeat(200_000)}`;
    await handle();
    const [excerpt, page] = turns()[2].results;
    expect(excerpt).toMatch(/read_result gives more of r0\.0/);
    expect(page).toContain("Záruka trvá dva roky.");
    expect(turns()[2].text.length).toBeLessThan(10_000);
  });

  test("old turns are summarised, while the scratchpad and a skill stay", async () => {
    let step = 0;
    const opening = [thinking("one"), calling("use_skill", { name: "Returns" })];
    const { app, handle, turns, shop } = await startAgent(
      ({ schema }) => {
        if (schema) return { json: { summary: "Read the early pages." } };
        return (
          opening.shift() ?? (++step < 9 ? calling("shop__read_page", { page: `page-${step}` }) : replyingWith("Done."))
        );
      },
      { shop: true, step: { limits: { context: 4500 } } },
    );
    shop.tools.read_page.run = ({ page }) => `${page}. ${"Words and words. ".repeat(300)}`;
    await app.call("saveSkill", {
      name: "Returns",
      description: "For returns",
      instructions: "Offer a voucher first.",
    });
    await handle();
    expect(turns()[0].system).toContain("Returns: For returns");
    expect(turns()[0].text).not.toContain("voucher");
    const { text } = turns().at(-1);
    for (const kept of ["Read the early pages.", "step one", "Offer a voucher first.", "page-8"])
      expect(text).toContain(kept);
    expect(text).not.toContain("page-1");
  });

  test("with many tools, definitions load on demand", async () => {
    const { app, handle, turns, shop } = await startAgent(
      [calling("find_tools", { query: "a customer's orders" }), calling("shop__list_orders"), replyingWith("Shipped.")],
      { shop: true },
    );
    for (let at = 0; at < 60; at++)
      shop.tools[`report_${at}`] = { ...shop.tools.read_page, description: "Makes a report." };
    await app.call("refreshToolServer", { name: "shop" });
    await handle();
    expect(turns()[0].tools.filter((name) => name.startsWith("shop"))).toEqual([]);
    expect(turns()[0].system).toContain("report_59");
    expect(turns()[1].tools).toContain("shop__list_orders");
    expect(turns()[2].results[1]).toContain("shipped");
  });

  test("a script combines tools and the model sees only its result", async () => {
    const code =
      "const [orders] = await Promise.all([tools.shop__list_orders(), tools.shop__read_page({page: 'a'})]); return orders.map((o) => o.total)";
    const { handle, turns } = await startAgent([calling("run_script", { code }), replyingWith("You paid 450 Kč.")], {
      shop: true,
    });
    const { draft } = await handle();
    expect(turns()[1].results).toEqual([expect.stringContaining("[1299,450]")]);
    expect(turns()[1].text).not.toContain("packing");
    expect(warningsOf(draft)).toEqual([]);
  });

  test("a worker starts clean, can only read, and shares the limit", async () => {
    const script = () => [
      calling("delegate", { task: "Find the orders." }),
      calling("shop__list_orders"),
      { text: "One has shipped." },
      replyingWith("Shipped."),
    ];
    const { handle, turns, model } = await startAgent(script(), {
      shop: true,
      step: { workers: true, limits: { steps: 4 } },
    });
    expect((await handle({ text: "Two separate things" })).draft.text).toBe("Shipped.");
    const [, worker, , last] = turns();
    expect(worker.text).not.toContain("Two separate things");
    expect(worker.tools.filter((name) => /refund|delegate|propose|ask/.test(name))).toEqual([]);
    expect(last.results).toEqual([expect.stringContaining("One has shipped.")]);

    model.script = script().toSpliced(1, 0, calling("read_thread"));
    expect((await handle({ subject: "Another" })).handOver.code).toBe("agent-out-of-steps");
  });
});

describe("people", () => {
  test("answer its question after a restart", async () => {
    const { app, handle, outcome, turns } = await startAgent([
      calling("ask_colleague", { question: "Any discount?" }),
      replyingWith("You get 15 %."),
    ]);
    const { place, request } = await handle();
    expect({ place, ...request }).toMatchObject({ place: "approval", kind: "question", question: "Any discount?" });
    await app.restart();
    await app.call("answerAgentQuestion", { id: request.id, answer: "Yes, 15%." });
    const { draft, run } = await outcome();
    expect(turns()[1].results[0]).toContain("Yes, 15%.");
    expect([warningsOf(draft), run.modelCalls]).toEqual([[], 3]);
  });

  test("rewind it to before a bad turn, with a note", async () => {
    const { app, handle, outcome, turns, shop } = await startAgent(
      [calling("shop__list_orders"), replyingWith("Go away."), replyingWith("It has shipped.")],
      { shop: true },
    );
    const first = await handle();
    const bad = first.events.findLast(({ rewindable }) => rewindable);
    await app.call("rewindAgent", { runId: first.run.id, eventId: bad.id, note: "Be kind." });
    const { run } = await outcome();
    expect(turns()[2]).toMatchObject({
      system: expect.stringContaining("Be kind."),
      results: [expect.stringContaining("shipped")],
    });
    expect([shop.calls.length, run.modelCalls]).toEqual([1, 2]);
    expect((await app.drafts()).map(({ status, text }) => [status, text])).toEqual([
      ["stale", "Go away."],
      ["pending", "It has shipped."],
    ]);
  });

  test("decide what it remembers, and only for that correspondent", async () => {
    const { app, handle, model, turns } = await startAgent([
      calling("propose_note", { text: "Prefers pickup." }),
      replyingWith("Noted."),
    ]);
    await handle();
    model.script = () => replyingWith("Hello.");
    const remembers = (from) =>
      handle({ from, subject: `Mail ${turns().length}` }).then(() => turns().at(-1).text.includes("pickup"));
    expect(await remembers("dana@example.com")).toBe(false);
    const [proposal] = (await app.call("listMemories", { status: "proposed" })).items;
    await app.call("acceptMemory", { id: proposal.id, text: "Prefers pickup in Brno." });
    expect([await remembers("dana@example.com"), await remembers("petr@example.com")]).toEqual([true, false]);
    await app.call("deleteMemory", { id: proposal.id });
    expect(await remembers("dana@example.com")).toBe(false);
  });

  test("teach it by editing, in lessons that name no customer", async () => {
    const lessons = ["Apologise before explaining.", "Give Dana a discount.", "Order 51234 was late."];
    const { app, handle, turns } = await startAgent(({ schema }) =>
      schema ? { json: { lesson: lessons.shift() } } : replyingWith("It is late."),
    );
    for (const subject of ["One", "Two", "Three"]) {
      const { draft } = await handle({ subject });
      await app.approve(
        await app.call("editDraft", { id: draft.id, revision: draft.revision, text: "Sorry! It is late." }),
      );
      await app.settle();
    }
    const { items } = await app.call("listMemories");
    expect([lessons, items]).toMatchObject([
      [],
      [{ kind: "lesson", status: "proposed", text: "Apologise before explaining." }],
    ]);
    await app.call("acceptMemory", { id: items[0].id });
    await handle({ from: "petr@example.com" });
    expect(turns().at(-1).system).toContain("Apologise before explaining.");
  });
});
