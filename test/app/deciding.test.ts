import { eq } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { draftSettled } from "#core/outbox/jobs.ts";
import { continueRun } from "#core/runs/continue.ts";
import { runs } from "#core/runs/schema.ts";
import { publishFlow } from "#features/flows/publish.ts";
import { portsFor } from "#server/worker/ports.ts";
import { letter, shop, WITH_NO_AGENT } from "../deciding/shop.ts";
import { PERSON, startApp } from "../support/app.ts";
import { mailFrom } from "../support/mail.ts";
import { appOn, eventually, imapServers, serverFor } from "../support/mailbox.ts";
import { calling, replyingWith, startModelServer } from "../support/model-server.ts";
import { addTable, upload } from "../support/tables.ts";
import { endWaits } from "../support/timers.ts";
import { startToolServer } from "../support/tool-server.ts";

const STATUS = "Where is my order 2026001?";
const BOTH = `${STATUS} And what are your opening hours?`;
const WITH_ADDRESS = `${STATUS} Please change the address to Brno.`;
const SHIPPED = "Order 2026001 is shipped.";
const OPEN = "We are open from 9 to 5.";
const letterTo = (...parts) => letter(parts.join("\n\n")).replace("{{ sender.name }}", "Dana Reed");
const { status, hours, agent } = shop().steps;
const forward = (to, next = undefined) => ({ kind: "forward", to, send: "automatic", next });
const TOPICS = [
  [/where is/i, "status"],
  [/hours/, "hours"],
  [/address/, "none of these"],
];

/** A model that sorts by the words above, and plays the agent from `script`. */
async function startModel(script) {
  const model = await startModelServer((request) => {
    if (request.tools.length > 0) return Array.isArray(script) ? script.shift() : script(request);
    const [category = "none of these", ...also] = TOPICS.flatMap(([words, name]) =>
      words.test(request.user) ? name : [],
    );
    return { json: { category, also }, usage: { input: 100, output: 1_000_000 } };
  });
  onTestFinished(model.stop);
  return model;
}

async function startShop(steps = {}, script = [], env = {}) {
  const model = await startModel(script);
  const app = await startApp({
    flow: shop(steps),
    env: { ...model.env, SORTROOM_LEARNING: "off", SORTROOM_MODEL_PRICE: "0/0", ...env },
  });
  await addTable(app);
  async function now() {
    await app.settle();
    const [conversation] = await app.conversations();
    return { ...conversation, draft: (await app.pendingDrafts()).at(-1) };
  }
  let last = null;
  return {
    app,
    now,
    turns: () => model.requests.filter(({ tools }) => tools.length > 0),
    /** Each mail answers the one before. */
    async write(text) {
      last = await app.receive({ text, inReplyTo: last?.messageId });
      return now();
    },
    approve: (draft) => app.approve(draft).then(now),
    recipients: () => app.sentMail().map(({ to }) => to),
  };
}

describe("a joint reply", () => {
  test("waits for approval, and goes once with the files of both branches", async () => {
    const { app, write, approve, turns } = await startShop();
    const file = async (name) => [(await upload(app, "uploadFlowFile", { name, type: "text/plain" }, name)).id];
    const flow = shop({
      status: { ...status, attachments: await file("label.txt") },
      hours: { ...hours, attachments: await file("map.txt") },
    });
    await publishFlow(app.store, app.flowId, flow, PERSON);
    const { draft, place } = await write(BOTH);
    expect([place, app.sentMail(), turns()]).toEqual(["approval", [], []]);
    expect((await approve(draft)).place).toBe("done");
    await expect(app.approve(draft)).rejects.toMatchObject({ kind: "conflict" });
    expect(app.sentMail()).toMatchObject([
      {
        text: expect.stringContaining(letterTo(SHIPPED, OPEN)),
        attachments: [{ filename: "label.txt" }, { filename: "map.txt" }],
      },
    ]);
  });

  const SEQUELS = {
    status: { ...status, next: "store" },
    hours: { ...hours, next: "desk" },
    store: forward("store@shop.example", "boss"),
    desk: forward("desk@shop.example", "boss"),
    boss: forward("boss@shop.example"),
  };

  test("is followed by what follows each text, once, across a restart and repeated jobs", async () => {
    const { app, write, approve, now, recipients } = await startShop(SEQUELS);
    const { draft } = await write(BOTH);
    expect(await app.drafts()).toHaveLength(1);
    await app.restart();
    await approve(draft);
    for (const { id } of await app.drafts()) await draftSettled.enqueue(app.store, { draftId: id });
    await app.restart();
    expect((await now()).place).toBe("done");
    expect(recipients()).toEqual(["dana@example.com", "store@shop.example", "boss@shop.example", "desk@shop.example"]);
  });

  test("is not taken for a later reply of the same step, should its job be repeated", async () => {
    const { app, write, approve, now, recipients } = await startShop({
      ...SEQUELS,
      store: { ...SEQUELS.store, send: "after-approval" },
    });
    const { draft } = await write(BOTH);
    await approve(draft);
    await draftSettled.enqueue(app.store, { draftId: draft.id });
    expect([(await now()).draft.to, recipients()]).toEqual(["store@shop.example", ["dana@example.com"]]);
  });

  test("is followed by nothing once it is rejected, and the mail stays in view", async () => {
    const { app, write, now } = await startShop(SEQUELS);
    const { draft } = await write(BOTH);
    await app.call("rejectDraft", { id: draft.id, revision: draft.revision });
    expect([(await now()).place, app.sentMail()]).toEqual(["person", []]);
  });

  test("goes stale with new mail, and the next one answers both mails", async () => {
    const { app, write, approve, recipients } = await startShop(SEQUELS, [replyingWith("We will ask the carrier.")]);
    const first = await write(BOTH);
    const { draft } = await write("Also, my address has changed.");
    await expect(app.approve(first.draft)).rejects.toMatchObject({ kind: "conflict" });
    expect(draft.text).toBe(letterTo(SHIPPED, OPEN, "We will ask the carrier."));
    expect((await approve(draft)).place).toBe("done");
    expect(recipients()).toHaveLength(4);
  });

  test("is redone with no forward sent again", async () => {
    const { app, write, approve, now, recipients } = await startShop({
      categories: { hours: { next: "desk" } },
      desk: forward("desk@shop.example", "hours"),
    });
    const { runId } = await write(BOTH);
    await app.call("redoRun", { id: runId });
    const { draft } = await now();
    expect(draft.text).toBe(letterTo(SHIPPED, OPEN));
    await approve(draft);
    expect(recipients()).toEqual(["desk@shop.example", "dana@example.com"]);
  });

  test("leaves a reminder to wait until the other branch has done its work", async () => {
    const { app, write, approve, recipients } = await startShop({
      status: { ...status, next: "pause" },
      pause: { kind: "wait", amount: 1, unit: "days", next: "boss" },
      boss: forward("boss@shop.example"),
      hours: { ...hours, next: "desk" },
      desk: forward("desk@shop.example"),
    });
    expect((await approve((await write(BOTH)).draft)).place).toBe("waiting");
    await endWaits(app);
    expect(recipients()).toEqual(["dana@example.com", "desk@shop.example", "boss@shop.example"]);
  });

  test.each(imapServers("Two branches that each move the mail"))(
    "leaves one copy of the mail when both branches move it (%s)",
    async (_name, start) => {
      const [imap, model] = await Promise.all([serverFor(start), startModel([])]);
      const flow = shop({
        categories: { status: { next: "orders" }, hours: { next: "visits" } },
        orders: { kind: "move", folder: "Orders", next: "status" },
        visits: { kind: "move", folder: "Visits", next: "hours" },
        status: { kind: "reply", template: SHIPPED },
      });
      const app = await appOn(imap, { flow, env: model.env });
      await imap.deliver(mailFrom({ text: BOTH }));
      await eventually(app.pendingDrafts).toHaveLength(1);
      await app.mailboxTasksDone();
      await app.approve((await app.pendingDrafts())[0]);
      await eventually(() => app.conversations("done")).toHaveLength(1);
      const copies = [await imap.read("INBOX"), await imap.read("Orders"), await imap.read("Visits")];
      expect([copies.map(({ length }) => length), app.sentMail().length]).toEqual([[0, 0, 1], 1]);
    },
  );
});

describe("a follow-up", () => {
  test("to a joint reply goes to the agent, with the order that was found before", async () => {
    const { write, approve, turns } = await startShop({}, [replyingWith("It is with the carrier.")]);
    await approve((await write(BOTH)).draft);
    const { draft } = await write("But where is it now?");
    expect(turns()[0].user).toMatch(/Open: status.*already got our standard text.*number: "2026001".*shipped/s);
    expect(draft).toMatchObject({ text: "It is with the carrier.", rung: "agent", automatic: false });
  });

  test("that fits no category brings earlier values, and lets a branch use them", async () => {
    const script = [calling("run_branch", { branch: "status" }), replyingWith("It has left.")];
    const { write, turns } = await startShop({}, script);
    await write(STATUS);
    const { draft } = await write("Any news?");
    expect(turns()[0].user).toMatch(/earlier mails.*number: "2026001"/s);
    expect(turns()[1].results[0]).toMatch(/they already got that.*shipped/s);
    expect(draft.origins).toContain("lookup");
  });

  test.each(["But where is it now?", "Any news?"])(
    "to an acknowledgement leaves the mail with the person who was to follow up: %s",
    async (text) => {
      const { write, approve } = await startShop({ status: { ...status, next: "lawyer" } }, [replyingWith("Soon.")]);
      expect((await write(STATUS)).place).toBe("person");
      const after = await approve((await write(text)).draft);
      expect(after).toMatchObject({ place: "person", handOver: { message: "Ask the lawyer." } });
    },
  );
});

describe("a partial draft", () => {
  async function expectPartial({ draft }, approve) {
    expect(draft).toMatchObject({ text: letterTo(SHIPPED), automatic: false });
    expect(draft.notes.warnings[0].code).toBe("requests-open");
    expect(await approve(draft)).toMatchObject({ place: "person", handOver: { code: "requests-open" } });
  }

  test.each([
    ["there is no agent", WITH_NO_AGENT, {}],
    ["the agent hands over", {}, {}],
    ["the agent is out of tokens", { agent: { ...agent, limits: { tokens: 1000 } } }, {}],
    ["sorting has spent the day's budget", {}, { SORTROOM_MODEL_PRICE: "0/1", SORTROOM_DAILY_BUDGET: "1" }],
  ])("goes to a person, and stays in view once sent, when %s", async (why, steps, env) => {
    const { write, approve, turns } = await startShop(steps, [calling("hand_over", { reason: "No idea." })], env);
    await expectPartial(await write(WITH_ADDRESS), approve);
    expect(turns()).toHaveLength(Number(why === "the agent hands over"));
  });

  test("goes to a person when the model stays down", async () => {
    // Its own next attempt is far off, so that only the one below is made.
    const down = { status: 503, headers: { "retry-after": "120" }, body: {} };
    const { app, write, approve, now } = await startShop({}, () => down);
    const { runId } = await write(WITH_ADDRESS);
    // An hour of attempts has gone by.
    const [run] = await app.store.db.select().from(runs);
    const state = { ...run.state, retry: { ...run.state.retry, attempts: 100 } };
    await app.store.db.update(runs).set({ state }).where(eq(runs.id, runId));
    await continueRun(app.store, { runId, turn: run.turn }, portsFor(app.store));
    await expectPartial(await now(), approve);
  });
});

describe("a take-over", () => {
  test("waits for approval of a tool call across a restart, makes it once, and keeps the workflow's text", async () => {
    const server = await startToolServer();
    onTestFinished(server.stop);
    const script = [calling("shop__refund", { order: "2026001", amount: 5 }), replyingWith("We have refunded it.")];
    const { app, write, approve, now } = await startShop({ agent: { ...agent, servers: ["shop"] } }, script);
    await app.call("saveToolServer", { name: "shop", url: server.url, auth: "token", token: server.token });
    const { id, draft } = await write(WITH_ADDRESS);
    expect([draft, server.calls]).toEqual([undefined, []]);
    await app.restart();
    const { request } = await app.call("getAgentRequest", { conversationId: id });
    await app.call("decideToolCall", { id: request.id, approve: true });
    expect((await approve((await now()).draft)).place).toBe("done");
    expect(server.calls).toHaveLength(1);
    expect(app.sentMail()).toMatchObject([
      { text: expect.stringContaining(letterTo(SHIPPED, "We have refunded it.")) },
    ]);
  });

  test("is redone and rewound with the workflow's text, and with no forward sent again", async () => {
    const steps = { categories: { status: { next: "store" } }, store: forward("store@shop.example", "find") };
    const script = ["First.", "Second.", "Third."].map(replyingWith);
    const { app, write, approve, now, turns, recipients } = await startShop(steps, script);
    await app.call("redoRun", { id: (await write(WITH_ADDRESS)).runId, note: "Be kinder." });
    const { draft, runId } = await now();
    expect([draft.text, turns()[1].system]).toEqual([letterTo(SHIPPED, "Second."), expect.stringContaining("kinder")]);

    const { events } = (await app.call("getRunTimeline", { runId })).steps.at(-1);
    await app.call("rewindAgent", { runId, eventId: events[0].id });
    await approve((await now()).draft);
    expect(recipients()).toEqual(["store@shop.example", "dana@example.com"]);
    expect(app.sentMail()[1].text).toContain(letterTo(SHIPPED, "Third."));
  });

  test("finds no other customer's order through a branch, and no look-up that is kept for people", async () => {
    const steps = {
      categories: { legal: { next: "file" } },
      file: { kind: "lookup", table: "orders", next: "lawyer" },
    };
    const running = (number) => calling("run_branch", { branch: "status", values: { number } });
    const { write, turns } = await startShop(steps, [running("2026003"), running("2026002"), replyingWith("Packed.")]);
    await write("Where is order 2026002, and order 2026003?");
    expect(turns()[0].tools.filter((name) => name.startsWith("look_up"))).toEqual(["look_up_look"]);
    expect(turns()[2].results).toEqual([expect.not.stringContaining("delivered"), expect.stringContaining("packed")]);
  });
});
