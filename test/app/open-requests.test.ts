import { describe, expect, onTestFinished, test } from "vitest";
import { runs } from "#core/runs/schema.ts";
import { untrusted } from "#engine/mail/for-models.ts";
import { votesOn } from "#features/auto-send/evidence.ts";
import { evalCases } from "#features/evals/schema.ts";
import { getConversation } from "#features/inbox/operations/thread.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { shop, WITH_NO_AGENT } from "../deciding/shop.ts";
import { PERSON, startApp, TOKEN } from "../support/app.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { replyingWith, startModelServer } from "../support/model-server.ts";
import { addTable } from "../support/tables.ts";

const HOURS = "What are your opening hours?";
const ADDRESS = "Please change the address to Brno.";
const LEGAL = "I will sue you.";
const STATUS = "Where is my order 2026001?";
const TOPICS = { [HOURS]: "hours", [STATUS]: "status", [ADDRESS]: "none of these", [LEGAL]: "legal", Thanks: "thanks" };
const { hours, status } = shop().steps;
const ASKING_FIRST = { hours: { ...hours, send: "after-approval" }, status: { ...status, send: "after-approval" } };
const again = { conditions: [{ field: "follow-up", test: "yes" }], next: "noted" };
const FOLLOW_UPS_UNSORTED = {
  gate: { kind: "if", branches: [again], otherwise: "sort" },
  noted: { kind: "reply", template: "Noted." },
};

/** A shop whose model sorts by the sentences above, unless `reads` is set. Its agent says `I see to it.` */
async function startShop(steps = WITH_NO_AGENT, { withModel = true } = {}) {
  const model = await startModelServer(({ tools, user }) => {
    if (tools.length > 0) return replyingWith("I see to it.");
    const quotes = at.reads ?? Object.keys(TOPICS).filter((words) => user.includes(words));
    const [category, ...also] = quotes.map((words) => TOPICS[words]);
    return { json: { category, also, quotes, upset: user.includes("!!"), reason: "So it says." } };
  });
  onTestFinished(model.stop);
  const flow = { ...shop({ ...ASKING_FIRST, ...steps }), start: steps.gate ? "gate" : "sort" };
  const app = await startApp({ flow, env: withModel ? model.env : {} });
  await addTable(app);
  let first = null;
  const at = {
    app,
    reads: undefined,
    turns: () => model.requests.filter(({ tools }) => tools.length > 0),
    async now() {
      await app.settle();
      const [conversation] = await app.conversations();
      const [row] = (await app.call("listConversations")).items;
      const statuses = conversation.run.decision.requests.map(({ status }) => status);
      const draft = conversation.drafts.findLast(({ status }) => status === "pending");
      return { ...conversation, draft, statuses, marked: row.leavesOpen };
    },
    async receive(...sentences) {
      const source = mailFrom({ text: sentences.join(" "), inReplyTo: first?.messageId });
      first ??= source;
      await app.receive(source);
      return at.now();
    },
    answerElsewhere: () =>
      app
        .receive(
          { from: OUR_ADDRESS, to: "dana@example.com", text: "We are open.", inReplyTo: first.messageId },
          { direction: "out" },
        )
        .then(at.now),
    call: (name, input) => app.call(name, input, TOKEN).then(at.now),
    approve: ({ id, revision }, settles = undefined) => at.call("approveDraft", { id, revision, settles }),
    settle: ({ run }, place, settled = true) => at.call("settleRequest", { id: run.id, place, settled }),
  };
  return at;
}

describe("the decision is shown", () => {
  test("with its sentence and each step's request, and without the run's tasks", async () => {
    const at = await startShop();
    const { run } = await at.receive(HOURS, STATUS);
    const timeline = await at.app.call("getRunTimeline", { runId: run.id });
    expect(timeline.decision).toEqual(run.decision);
    expect(run.decision).toMatchObject({
      route: "workflow",
      reason: "So it says.",
      explanation: { en: "It asks for several things (“hours”, “status”), and the flow has a branch for each." },
      requests: [{ quote: HOURS }, { quote: STATUS }],
    });
    expect(timeline.steps.map(({ request }) => request)).toEqual([undefined, 0, 1, 1, 1]);
    expect(JSON.stringify([run, timeline])).not.toMatch(/"tasks?"/);
  });

  test("to an assistant, with the mail's words fenced", async () => {
    const conversation = await (await startShop()).receive(HOURS, ADDRESS);
    const { decision } = getConversation.tool.answer(conversation, { conversation: conversation.id }, { url: "" });
    expect(decision).toMatchObject({ route: "person", why: expect.stringMatching(/^It also asks/) });
    expect(decision.requests[1]).toEqual({ category: null, status: "open", quote: untrusted(ADDRESS) });
  });

  test("for a run that format 1 stored", async () => {
    const at = await startShop();
    await at.receive(LEGAL);
    const [{ state }] = await at.app.store.db.select().from(runs);
    const trace = state.trace.map(({ reading: _reading, ...entry }) => entry);
    await at.app.store.db.update(runs).set({ state: { trace, snapshot: { variables: {} } } });
    const { run } = await at.now();
    expect(run.decision.explanation.en).toBe("The flow keeps “legal” for people, so it needs a person.");
  });
});

describe("a partial draft", () => {
  test.each([
    ["leaves a request open", [HOURS, ADDRESS], "requests-open"],
    ["answers an upset sender", [HOURS, "!!"], "sender-upset"],
  ])("that %s is in no batch, and says nothing for its template", async (_, sentences, code) => {
    const at = await startShop();
    const { draft } = await at.receive(...sentences);
    await at.app.receive({ from: "tom@example.com", text: HOURS });
    await at.app.settle();
    const plain = (await at.app.pendingDrafts()).at(-1);
    expect(draft.notes.warnings).toMatchObject([{ code }]);
    expect(await at.app.call("listLikeDrafts", { id: plain.id })).toMatchObject([{ id: plain.id }]);
    expect(await at.app.call("listLikeDrafts", { id: draft.id })).toEqual([]);
    for (const { id, revision } of [draft, plain]) await at.app.call("rejectDraft", { id, revision });
    const route = { flowId: at.app.flowId, templateKey: plain.templateKey, rung: plain.rung };
    expect(await votesOn(at.app.store, route, null)).toMatchObject([{ draftId: plain.id }]);
  });

  test("keeps its mail in view once sent, until the last request is settled, which can be undone", async () => {
    const at = await startShop();
    const drafted = await at.receive(HOURS, ADDRESS, LEGAL);
    expect(drafted).toMatchObject({ place: "approval", marked: true, statuses: ["answered", "open", "open"] });
    const sent = await at.approve(drafted.draft);
    expect(sent).toMatchObject({ place: "person", marked: true });
    expect((await at.settle(sent, 1)).handOver.message).toBe(`This is not answered: “${LEGAL}”`);
    expect(await at.settle(sent, 2)).toMatchObject({ place: "done", marked: false, run: { status: "done" } });
    const undone = await at.call("undoDecision", { id: sent.id });
    expect(undone).toMatchObject({ place: "person", statuses: ["answered", "settled", "open"] });
    await at.settle(sent, 2);
    expect(await at.settle(sent, 1, false)).toMatchObject({
      place: "person",
      statuses: ["answered", "open", "settled"],
    });
    await expect(at.settle(sent, 0)).rejects.toMatchObject({ problem: { code: "request-not-open" } });
  });

  test("loses its warning when the request is settled first", async () => {
    const at = await startShop();
    const settled = await at.settle(await at.receive(HOURS, ADDRESS), 1);
    expect(settled).toMatchObject({ place: "approval", marked: false, draft: { notes: { warnings: [] } } });
    expect((await at.approve(settled.draft)).place).toBe("done");
  });

  test.each([
    [undefined, "person"],
    [[1], "done"],
  ])("that was edited and approved as settling %s leaves the mail in %s", async (settles, place) => {
    const at = await startShop();
    const { draft } = await at.receive(HOURS, ADDRESS);
    const edited = await at.app.call("editDraft", { id: draft.id, revision: 1, text: "From 9. And it is changed." });
    expect((await at.approve(edited, settles)).place).toBe(place);
  });

  test("settles nothing by an approval that is taken back", async () => {
    const at = await startShop();
    const { draft } = await at.receive(HOURS, ADDRESS);
    await expect(at.approve(draft, [0])).rejects.toMatchObject({ problem: { code: "request-not-open" } });
    await at.app.call("setSendingPaused", { paused: true });
    await at.app.call("approveDraft", { id: draft.id, revision: 1, settles: [1] }, PERSON);
    await at.app.call("undoApproval", { id: draft.id, revision: 1 }, PERSON);
    await at.app.call("setSendingPaused", { paused: false });
    expect(await at.approve(draft)).toMatchObject({ place: "person", statuses: ["answered", "open"] });
  });

  test("that is replaced by a person's own reply still leaves its request open, until a reply says otherwise", async () => {
    const at = await startShop();
    const { id, draft } = await at.receive(HOURS, ADDRESS);
    await at.call("rejectDraft", { id: draft.id, revision: 1 });
    const own = await at.approve(await at.app.call("writeReply", { id, text: "From 9." }));
    expect(own).toMatchObject({ place: "person", handOver: { code: "requests-open" } });
    const second = await at.approve(await at.app.call("writeReply", { id, text: "It is changed." }), [1]);
    expect(second).toMatchObject({ place: "done", statuses: ["answered", "settled"] });
  });

  test("that is restored after closing goes on as before", async () => {
    const at = await startShop();
    const { id, draft } = await at.receive(HOURS, LEGAL);
    expect((await at.call("closeConversation", { id })).statuses).toEqual(["answered", "settled"]);
    await at.call("reopenConversation", { id, draft: { id: draft.id, revision: 1 } });
    expect(await at.approve(draft)).toMatchObject({ place: "person", run: { status: "person" } });
  });

  test("that may have left from another program keeps its request open, and a further reply settles it", async () => {
    const at = await startShop();
    await at.receive(HOURS, ADDRESS);
    expect(await at.answerElsewhere()).toMatchObject({ place: "person", marked: true });
    expect((await at.answerElsewhere()).place).toBe("done");
  });

  test.each(["waits", "has gone"])("that %s hands its open request on when they write again", async (when) => {
    const at = await startShop();
    const { draft } = await at.receive(HOURS, ADDRESS);
    if (when === "has gone") await at.approve(draft);
    at.reads = [STATUS];
    const next = await at.receive(STATUS);
    expect(next.run.decision.requests).toMatchObject([{ quote: STATUS }, { quote: ADDRESS, status: "open" }]);
    expect((await at.approve(next.draft)).place).toBe("person");
  });

  test.each([
    ["something new", STATUS, { [STATUS]: "answered" }],
    ["the same again", HOURS, { [HOURS]: "open" }],
  ])("that has gone leaves its answered request behind when they ask %s", async (_, asked, expected) => {
    const at = await startShop();
    await at.approve((await at.receive(HOURS, ADDRESS)).draft);
    const { requests } = (await at.receive(asked)).run.decision;
    const statuses = Object.fromEntries(requests.map(({ quote, status }) => [quote, status]));
    expect(statuses).toEqual({ ...expected, [ADDRESS]: "open" });
  });

  test("that has gone is remembered over two more mails, and one that never went is not", async () => {
    for (const sent of [true, false]) {
      const at = await startShop();
      const { draft } = await at.receive(HOURS, ADDRESS);
      if (sent) await at.approve(draft);
      await at.receive(STATUS);
      const { requests } = (await at.receive("Thanks")).run.decision;
      expect(requests.some(({ quote }) => quote === HOURS)).toBe(!sent);
    }
  });

  test("hands it on also where their next mail passes no Sort step", async () => {
    const at = await startShop({ ...WITH_NO_AGENT, ...FOLLOW_UPS_UNSORTED });
    await at.approve((await at.receive(HOURS, ADDRESS)).draft);
    const noted = await at.approve((await at.receive("One more thing.")).draft);
    expect([noted.place, noted.handOver?.message]).toEqual(["person", `This is not answered: “${ADDRESS}”`]);
  });
});

describe("a mail is given to the agent", () => {
  const give = (at, { run }) => at.call("giveToAgent", { id: run.id, note: "Be warm." });

  test("with what an earlier mail left open, though no Sort step took that up", async () => {
    const at = await startShop(FOLLOW_UPS_UNSORTED);
    await at.approve((await at.receive(HOURS, LEGAL)).draft);
    const after = await give(at, await at.receive("One more thing."));
    expect(after.run.decision.requests.map(({ quote }) => quote)).toContain(LEGAL);
    expect(after.drafts.find(({ text }) => text.includes("Noted.")).problem.code).toBe("stale-given-to-agent");
  });

  test.each([
    ["a template's draft", [HOURS]],
    ["a partial draft", [HOURS, LEGAL]],
    ["a hand-over", [LEGAL]],
  ])("from %s, with the note and no step done again", async (_, sentences) => {
    const at = await startShop({});
    const before = await at.receive(...sentences);
    const after = await give(at, before);
    expect(at.turns().map(({ text }) => text.includes("Be warm."))).toEqual([true]);
    expect(after.draft.text).toContain("I see to it.");
    expect(after.drafts.filter(({ status }) => status === "pending")).toHaveLength(1);
    expect(after.run.trace.map(({ step }) => step)).toEqual([...before.run.trace.map(({ step }) => step), "agent"]);
    expect(after.run.decision).toMatchObject({ route: "agent", cause: "agent-wanted" });
    expect((await at.approve(after.draft)).place).toBe("done");
  });

  test("after sending, for only what is open, however often it is given", async () => {
    const forward = { kind: "forward", to: "boss@shop.example", send: "automatic" };
    const at = await startShop({ hours: { ...ASKING_FIRST.hours, next: "tell" }, tell: forward });
    const sent = await at.approve((await at.receive(HOURS, LEGAL)).draft);
    const given = await give(at, await give(at, sent));
    expect(given.draft.text).toBe("I see to it.");
    expect(given.run.decision.requests.map(({ by }) => by)).toEqual(["workflow", "agent"]);
    const done = await at.approve(given.draft);
    expect([done.place, ...done.drafts.filter(({ kind }) => kind === "forward").map(({ status }) => status)]).toEqual([
      "done",
      "sent",
    ]);
    await expect(give(at, done)).rejects.toMatchObject({ problem: { code: "already-answered" } });
  });

  test.each([
    ["no-agent-step", WITH_NO_AGENT, true],
    ["agent-needs-model", {}, false],
  ])("or refused with %s, and its draft stays", async (code, steps, withModel) => {
    const at = await startShop(steps, { withModel });
    const before = await at.receive(HOURS);
    expect(before.noAgent.code).toBe(code);
    await expect(give(at, before)).rejects.toMatchObject({ problem: { code } });
    expect((await at.now()).draft.id).toBe(before.draft.id);
  });

  test("since a redo of a template reads no note, and says so", async () => {
    const at = await startShop({});
    const { run } = await at.receive(HOURS);
    expect((await at.app.call("redoRun", { id: run.id, note: "Be warm." })).noteRead).toBe(false);
  });
});

describe("a correction", () => {
  const correct = (at, { run }, change) => at.call("correctCategory", { id: run.id, ...change });
  const taught = async ({ app }) => (await app.store.db.select().from(learnedExamples)).at(-1);

  test("of the main category keeps the other requests", async () => {
    const at = await startShop();
    const after = await correct(at, await at.receive(STATUS, ADDRESS), { category: "hours" });
    expect(after.run.decision.requests).toMatchObject([{ category: "hours" }, { quote: ADDRESS, status: "open" }]);
  });

  test("adds a missed request or removes one, runs the flow with that, and teaches it", async () => {
    const at = await startShop();
    at.reads = [HOURS];
    const requests = [
      { category: "hours", quote: HOURS },
      { category: "status", quote: STATUS },
    ];
    const both = await correct(at, await at.receive(HOURS, STATUS), { requests });
    expect(both.draft.text).toMatch(/open from 9[\s\S]*2026001 is shipped/);
    expect(await taught(at)).toMatchObject({ teacher: "person", reading: { requests } });
    const [saved] = await at.app.store.db.select().from(evalCases);
    expect(saved.expected).toMatchObject({ category: "hours", also: ["status"], route: "workflow" });
    const one = await correct(at, both, { requests: requests.slice(1) });
    expect([one.draft.text.includes("open from 9"), (await taught(at)).category]).toEqual([false, "status"]);
  });

  test("brings a request that the sent reply missed into view, until it is removed again", async () => {
    const at = await startShop();
    at.reads = [HOURS];
    const done = await at.approve((await at.receive(HOURS, ADDRESS)).draft);
    const requests = [{ category: "hours" }, { category: null, quote: ADDRESS }];
    const missed = await correct(at, done, { requests });
    expect(missed).toMatchObject({ place: "person", statuses: ["answered", "open"], draft: undefined });
    expect(missed.run.decision.explanation.en).toMatch(/^A colleague found a request/);
    expect((await correct(at, missed, { requests: requests.slice(0, 1) })).place).toBe("done");
  });

  test.each([
    ["quote-not-in-mail", { requests: [{ category: null, quote: "Pay me." }] }],
    ["unknown-category", { requests: [{ category: "hours" }, { category: "cats" }] }],
    ["correction-unclear", {}],
  ])("is refused with %s", async (code, change) => {
    const at = await startShop();
    await expect(correct(at, await at.receive(HOURS), change)).rejects.toMatchObject({ problem: { code } });
  });
});

describe("a split leaves each request in the part that holds its mail", () => {
  async function splitNewest({ app }, { id, latestMessageId }) {
    const born = await app.call("splitConversation", { id, messageIds: [latestMessageId] });
    return Promise.all([id, born.id].map((id) => app.call("getConversation", { id })));
  }
  const quotesIn = ({ run }) => run.decision.requests.map(({ quote }) => quote);

  test("so that one reply settles the moved part, and undo brings both back", async () => {
    const at = await startShop();
    await at.receive(ADDRESS);
    const both = await at.receive(LEGAL);
    const [kept, moved] = await splitNewest(at, both);
    expect([kept.place, quotesIn(kept), quotesIn(moved)]).toEqual(["person", [ADDRESS], [LEGAL]]);
    await at.app.call("undoDecision", { id: moved.id });
    expect(await at.now()).toMatchObject({ run: { decision: both.run.decision }, handOver: both.handOver });

    const [, { id }] = await splitNewest(at, both);
    await at.approve(await at.app.call("writeReply", { id, text: "Please do not." }));
    expect((await at.app.call("getConversation", { id })).place).toBe("done");
  });

  test("also after a reply to both mails has left it open", async () => {
    const at = await startShop();
    const first = await at.receive(ADDRESS);
    const [kept, moved] = await splitNewest(at, await at.approve((await at.receive(HOURS)).draft));
    expect(kept).toMatchObject({ place: "person", unanswered: [first.latestMessageId] });
    expect([moved.place, quotesIn(moved)]).toEqual(["done", [HOURS]]);
  });
});
