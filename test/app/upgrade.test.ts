import { expect, onTestFinished, test } from "vitest";
import { indexMessages } from "#core/conversations/message-search.ts";
import { putAway } from "#features/privacy/erasure/mention-index.ts";
import { shapes } from "#platform/db/shapes.ts";
import { createApi } from "#server/http/api.ts";
import { TOKEN } from "../support/app.ts";
import { replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";
import { ASSISTANT_TOKEN, openReleased } from "../support/released.ts";
import { startToolServer } from "../support/tool-server.ts";

test.each(["in place", "as a backup"])("all that waited in the last release goes on, %s", async (how) => {
  const shop = await startToolServer();
  const model = await startModelServer(({ tools, text }) =>
    tools.length === 0 ? sortingInto("price") : replyingWith(text.includes("discount") ? "You get 15 %." : "Refunded."),
  );
  onTestFinished(() => Promise.all([shop.stop(), model.stop()]));
  const app = await openReleased(how, {
    env: model.env,
    change: (file) => file.prepare("update tool_servers set url = ?").run(shop.url),
  });
  await app.settle();
  const all = async () => Object.fromEntries((await app.conversations()).map((one) => [one.subject, one]));
  const sentTo = (name) => app.sentMail().filter(({ to }) => String(to) === `${name}@example.com`);

  const opened = await all();
  expect(opened).toMatchObject({
    Pending: { place: "approval", drafts: [{ status: "pending", author: { kind: "flow" } }] },
    Edited: { place: "approval", drafts: [{ revision: 2, text: "It costs 18 euros.", author: { kind: "person" } }] },
    Assisted: { place: "approval", drafts: [{ revision: 2, text: "We are sorry.", author: { kind: "assistant" } }] },
    Approved: { drafts: [{ status: how === "in place" ? "approved" : "pending" }] },
    Timer: { place: "approval", drafts: [{ text: "Here is your reminder." }] },
    Retrying: { place: "approval", drafts: [{ text: "It costs 20 euros." }] },
    Delivery: { place: "approval", run: { status: "waiting" } },
    "Tool call": { place: "approval", run: { status: "asking" } },
    Question: { place: "approval", run: { status: "asking" } },
    Snoozed: { place: "person", snoozedUntil: Date.parse("2026-06-08T09:00:00Z") },
    Closed: { place: "done" },
  });
  expect(JSON.stringify(opened.Snoozed)).toContain("She will ring on Monday.");
  expect(app.sentMail()).toEqual([]);
  await indexMessages(app.store, Number.POSITIVE_INFINITY);
  await putAway(app.store, Number.POSITIVE_INFINITY);
  expect(await app.conversations(undefined, "snoozed")).toMatchObject([{ id: opened.Snoozed.id }]);
  const received = await app.call("listMessages");
  expect(received.total).toBe(received.items.length);

  const requestIn = async ({ id }) => (await app.call("getAgentRequest", { conversationId: id })).request;
  await app.call("decideToolCall", { id: (await requestIn(opened["Tool call"])).id, approve: true }, TOKEN);
  await app.call("answerAgentQuestion", { id: (await requestIn(opened.Question)).id, answer: "Yes, 15%." }, TOKEN);
  await app.settle();
  expect(shop.calls).toEqual([{ name: "refund", input: { order: "1001", amount: 1299 } }]);
  const lastTurn = (word) => model.requests.findLast(({ tools, text }) => tools.length > 0 && text.includes(word));
  expect(lastTurn("Please refund").results).toEqual([
    expect.stringContaining("packing"),
    expect.stringContaining("Refunded 1299 for 1001."),
  ]);
  expect(lastTurn("or a discount").results).toEqual([expect.stringContaining("Yes, 15%.")]);

  await app.call("setSendingPaused", { paused: false });
  for (const draft of await app.pendingDrafts()) await app.approve(draft);
  await app.settle();
  const answers = {
    pavel: "20 euros",
    eva: "18 euros",
    adam: "We are sorry.",
    petra: "20 euros",
    tomas: "your reminder",
    roman: "20 euros",
    lucie: "look for your parcel",
    dana: "Refunded.",
    karel: "15 %",
  };
  for (const [name, text] of Object.entries(answers))
    expect(sentTo(name), name).toMatchObject([{ text: expect.stringContaining(text) }]);
  const open = Object.values(await all()).filter(({ place }) => place !== "done");
  expect(open.map(({ subject, place }) => `${subject}: ${place}`).sort()).toEqual([
    "Blocked: person",
    "Delivery: person",
    "Snoozed: person",
  ]);

  await app.call("reopenConversation", { id: opened.Closed.id });
  await app.receive({ from: "boris@example.com", subject: "Still blocked", text: "What is the price?" });
  await app.settle();
  expect(await all()).toMatchObject({ Closed: { place: "person" }, "Still blocked": { runId: null, drafts: [] } });

  expect(await app.call("listEarnedSending")).toMatchObject({
    items: [{ rungs: [{ status: "promoted" }] }, {}, {}, {}],
  });
  expect(await app.call("listTables")).toMatchObject({ items: [{ name: "orders", rowCount: 1 }] });
  expect(await app.call("listCases", { flowId: app.flowId })).toMatchObject({ items: [{ source: "saved" }] });
  const [[sealed]] = await app.store.driver.execute("select sealed from http_secrets");
  expect(app.store.vault.open(sealed)).toBe("an invented key");

  // A backup leaves assistants' connections out.
  const asked = await createApi(app.store).request(`${app.store.config.url}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${ASSISTANT_TOKEN}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });
  expect(asked.status).toBe(how === "in place" ? 200 : 401);
});

test("an outside assistant is no longer an author of the kind agent anywhere, while steps keep that kind", async () => {
  const app = await openReleased("in place");
  const holding = async (text) => {
    const found = [];
    for (const { name, columns } of shapes())
      for (const column of columns.filter(({ type }) => type === "text")) {
        const rows = await app.store.driver.execute(`select 1 from "${name}" where "${column.name}" like '%${text}%'`);
        if (rows.length > 0) found.push(`${name}.${column.name}`);
      }
    return found.sort();
  };
  expect(await holding('"kind":"agent"')).toEqual(["flow_drafts.definition", "flow_versions.definition", "runs.state"]);
  expect(await holding('"kind":"assistant"')).toEqual([
    "audit_log.actor",
    "draft_revisions.author",
    "drafts.author",
    "flow_drafts.author",
    "flow_drafts.editors",
    "knowledge_drafts.author",
  ]);
});
