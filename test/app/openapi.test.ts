import { Validator } from "@seriousme/openapi-schema-validator";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { drafts } from "#core/outbox/schema.ts";
import { searchDueMailboxes } from "#features/proposals/schedule.ts";
import { publicRoutes } from "#server/http/operations.ts";
import { startApi } from "../support/api.ts";
import { flowOf } from "../support/app.ts";
import { describedClient } from "../support/described.ts";
import { MAILBOX } from "../support/mail-account.ts";
import { eventually, serverFor } from "../support/mailbox.ts";
import { operationProbes } from "../support/mailbox-probes.ts";
import { startModelServer } from "../support/model-server.ts";
import { orderOf, startShop } from "../support/shop-servers.ts";
import { addTable } from "../support/tables.ts";
import { DANA, startTwoMailboxes } from "../support/two-mailboxes.ts";
import { startWebServer } from "../support/web-server.ts";
import { asMbox, exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

test("the description is valid OpenAPI 3.1, and has every public route", async () => {
  const { body: api } = await (await startApi()).admin.get("/api/v1/openapi.json");
  expect(await new Validator().validate(structuredClone(api))).toEqual({ valid: true });
  const described = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.values(methods).map((one) => [path, one]),
  );
  expect(described.length).toBe([...publicRoutes(), "/health"].length);
  for (const [path, { parameters }] of described) {
    const inPath = parameters.filter((parameter) => parameter.in === "path").map(({ name }) => `{${name}}`);
    expect(inPath.sort(), path).toEqual((path.match(/{\w+}/g) ?? []).sort());
  }
  for (const [, reference] of JSON.stringify(api).matchAll(/"\$ref":"#\/(.*?)"/g))
    expect(api, reference).toHaveProperty(reference.split("/"));

  const { requestBody, responses } = api.paths["/drafts/{id}/approve"].post;
  expect(requestBody.content["application/json"].schema.required).toEqual(["revision"]);
  expect(responses[200].content["application/json"].schema).toEqual({ $ref: "#/components/schemas/Draft" });
  const { Draft, DraftStatus, Conversation } = api.components.schemas;
  expect(Draft.properties.sentAt.type).toEqual(["number", "null"]);
  expect(DraftStatus.enum).toContain("stale");
  expect(Conversation.properties).not.toHaveProperty("urgency");
  expect(api.paths["/insights/export"].get.responses[200].content).toEqual({ "text/csv": {} });
});

test("every public route really answers as described, with no further field", async () => {
  const answered = new Set();
  await probeTwoMailboxes(answered);
  const model = await startModelServer(script);
  onTestFinished(model.stop);
  const app = await startApi({ flow: FLOW, env: model.env });
  const { ask } = await describedClient(app.admin, answered);
  for (const walk of [throughInbox, throughHistory, throughSettings]) await walk(app, ask);
  // A new route needs a call that succeeds, in mailbox-probes.ts or below.
  expect(publicRoutes().flatMap(({ name }) => (answered.has(name) ? [] : name))).toEqual([]);
}, 300_000);

/** Each call is rolled back, so that the next finds the same data. Refusals are checked too. */
async function probeTwoMailboxes(answered) {
  const { app, ours, theirs } = await startTwoMailboxes();
  const { send } = await describedClient(app.admin, answered);
  const probes = operationProbes(ours, theirs);
  const undone = new Error("Undone");
  for (const { name } of publicRoutes()) {
    for (const { input, upload } of probes[name] ?? [{ input: {} }]) {
      const call = app.store.transaction(() => send(name, input, upload).then(() => Promise.reject(undone)));
      await expect(call).rejects.toBe(undone);
    }
  }
}

const PROMISE = "within 10 days";
const FLOW = flowOf({
  sort: {
    kind: "classify",
    categories: {
      refund: { description: "Wants money back", next: "refund" },
      order: { description: "Asks about an order", next: "find" },
    },
  },
  refund: { kind: "reply", template: `We will refund you ${PROMISE}.` },
  find: { kind: "lookup", table: "orders", as: "order", next: "status" },
  status: { kind: "reply", template: "It is {{ order.status }}." },
});

function script({ schema, user }) {
  if (schema.properties.text) return { json: { text: "Dobrý den." } };
  if (!schema.properties.category) return { json: { topics: [] } };
  const also = user.includes("sue") ? ["none of these"] : [];
  return { json: { category: user.includes("Where") ? "order" : "refund", also } };
}

async function throughInbox(app, ask) {
  async function receive(mail) {
    await app.receive(mail);
    await app.settle();
    const [{ id }] = (await ask("listConversations", { q: mail.subject })).items;
    return ask("getConversation", { id });
  }
  await addTable(app);
  const order = await receive({ subject: "Lamp", text: "Where is my order?" });
  await ask("pickRow", { id: order.runId, position: 1, row: 0 });
  const twoRequests = await receive({ from: "eva@example.com", subject: "Table", text: "Refund me, or I will sue." });
  await ask("settleRequest", { id: twoRequests.runId, place: 1, settled: true });

  const {
    id,
    latestMessageId,
    drafts: [draft],
  } = await receive({ subject: "Chair", text: "Refund me." });
  await ask("translateMail", { id: latestMessageId, language: "cs" });
  await ask("summariseConversation", { id, language: "cs" });
  await ask("suggestWording", { ...draft, task: "rewrite" });
  await ask("listConversationPromises", { id });
  await ask("setPromise", { id: draft.id, words: PROMISE });
  await ask("listPromises");
  await app.call("setSendingPaused", { paused: true });
  await ask("approveDraft", draft);
  await ask("undoApproval", draft);
  for (const verb of ["retryDraft", "markDraftSent"]) {
    await app.store.db.update(drafts).set({ status: "unknown" }).where(eq(drafts.id, draft.id));
    await ask(verb, draft);
  }
  await app.call("setSendingPaused", { paused: false });
  // A decision cannot be undone once the run has moved on.
  await app.settle();
  await ask("writeReply", { id, text: "One more thing." });
  await ask("deleteNote", await ask("addNote", { id, text: "Call her." }));
  await ask("tagConversation", { id, add: ["vip"] });
  await ask("listTags");
  await ask("undoDecision", { id });
  const { conversations } = await ask("selectConversations", { address: DANA });
  await ask(
    "undoDecisions",
    await ask("decideConversations", { conversations, action: { type: "tag", add: ["vip"] } }),
  );
  const merged = await ask("mergeConversations", { id, otherId: order.id });
  await ask("splitConversation", { id: merged.id, messageIds: [order.latestMessageId] });
  const forwarded = "---------- Forwarded message ---------\nFrom: Olga <olga@example.com>\nSubject: Vase\n\nIt broke.";
  await ask("answerForwarded", await receive({ from: "petr@shop.example", subject: "Fwd: Vase", text: forwarded }));

  const snippet = await ask("saveSnippet", { name: "Bye", text: "Bye" });
  await Promise.all([ask("listSnippets"), ask("fillSnippets", { id })]);
  await ask("deleteSnippet", snippet);
  const view = await ask("saveView", { name: "Ours", query: { mailboxId: app.mailboxId } });
  await ask("listSavedViews");
  await ask("deleteView", view);

  await ask("compareCare", { id: app.flowId, step: "sort" });
  const spare = await ask("createFlow", { definition: FLOW });
  await ask("publishFlow", spare);
  await ask("switchTopic", { id: spare.id, step: "sort", category: "refund", route: "person" });
  await ask("deleteFlow", spare);
}

async function throughHistory(app, ask) {
  const { mailboxId } = app;
  await ask("setMailboxFlow", { id: mailboxId, flow: null });
  const { asked, sent } = mailsOf(exchangesOn(SHOP, 30));
  await ask("uploadHistory", { mailboxId }, String(asMbox([...sent.slice(1), ...asked])));
  await ask("listUnansweredHistory", { mailboxId });
  await searchDueMailboxes(app.store);
  await ask("nameTopics");
  const [first, second, third] = (await ask("listTopics")).items;
  await ask("mergeTopics", { id: second.id, into: third.id });
  await ask("acceptProposal", first);
  await ask("startAudition", { mailboxId });
  await eventually(async () => (await ask("getAudition", { mailboxId })).audition.status).toBe("done");
  await ask("listAuditionMails", { mailboxId });
}

async function throughSettings(app, ask) {
  const { id } = await app.colleague("Petr", "viewer");
  const invitation = await ask("invitePerson", { email: "olga@shop.example", role: "editor", mailboxIds: null });
  await ask("listAccounts");
  await ask("withdrawInvitation", invitation);
  await ask("setAccess", { id, role: "editor", mailboxIds: [app.mailboxId] });
  await ask("removeAccount", { id });

  const address = "sales@shop.example";
  const local = ({ port }) => ({ host: "127.0.0.1", port, tls: false, user: address });
  const servers = { imap: local(await serverFor()), smtp: local(app.smtp) };
  const mailbox = await ask("connectMailbox", { address, ...servers, password: MAILBOX.password });
  await ask("updateMailbox", { ...mailbox, settings: { senderName: "Sales" } });
  for (const verb of ["getMailbox", "suggestReceivingServer", "removeMailbox"]) await ask(verb, mailbox);
  await ask("listHolidays", { timeZone: "Europe/Prague", place: "CZ" });

  const channel = await ask("saveNoticeChannel", { format: "json", target: (await startWebServer(() => ({}))).url });
  for (const verb of ["listNoticeChannels", "testNoticeChannel", "deleteNoticeChannel"]) await ask(verb, channel);
  const { host, connection } = await startShop("woocommerce", [orderOf("1001", DANA)]);
  await app.call("allowHost", { host });
  for (const verb of ["connectShop", "listShops", "testShop"]) await ask(verb, connection);
  for (const verb of ["exportCorrespondent", "eraseCorrespondent"]) await ask(verb, { address: DANA });
}
