import { eq } from "drizzle-orm";
import { onTestFinished, vi } from "vitest";
import { mailboxById } from "#core/conversations/rows.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { proposals } from "#features/proposals/schema.ts";
import { createConfig } from "#platform/base/config.ts";
import { newId } from "#platform/base/id.ts";
import { unpackedRow } from "#platform/db/packing.ts";
import { shapes } from "#platform/db/shapes.ts";
import { openStore } from "#platform/db/store.ts";
import { withAttachment } from "./agent.ts";
import { startApi } from "./api.ts";
import { flowOf, PERSON } from "./app.ts";
import { oauthClient } from "./assistant.ts";
import { MAILBOX } from "./mail-account.ts";
import { serverFor } from "./mailbox.ts";
import { calling, replyingWith, sortingInto, startModelServer } from "./model-server.ts";
import { upload } from "./tables.ts";
import { startToolServer } from "./tool-server.ts";

/** It is in every name and text that belongs to their mailbox, and in nothing else. */
export const MARK = "zebra";

/** Writes to both mailboxes. */
export const DANA = "dana@example.com";

const flowWith = (name, agent = {}, reply = {}) => ({
  ...flowOf({
    sort: { kind: "classify", categories: { [name]: { keywords: ["invoice"], next: "answer" } }, otherwise: "agent" },
    answer: { kind: "reply", template: `We have it, says ${name}.`, ...reply },
    agent: { kind: "agent", instructions: `Help, as ${name}.`, ...agent },
  }),
  name,
});

function script({ tools, user, results }) {
  if (tools.length === 0) return sortingInto("none of these");
  if (results.length === 0) return calling("search_knowledge", { query: "returns" });
  if (user.includes("refund me")) return calling("shop__refund", { order: MARK, amount: 1 });
  if (user.includes("ask them")) return calling("ask_colleague", { question: `Is it a ${MARK}?` });
  return replyingWith("We will see to it.");
}

/**
 * An installation in which `theirs`, one mailbox, has one of everything, and `ours` is another. The worker has been
 * stopped, so whatever changes from here on was changed by a call.
 */
export async function startTwoMailboxes() {
  const [model, shop] = await Promise.all([startModelServer(script), startToolServer()]);
  onTestFinished(() => Promise.all([model.stop(), shop.stop()]));
  const app = await startApi({ env: model.env });
  const [our, their] = [app.mailboxId, await addMailbox(app, `${MARK}@shop.example`)];
  const resources = await resourcesOf(app, their, shop);
  const ours = { mailbox: our, ...(await flowOn(app, our, flowWith("shop"))) };
  const definition = flowWith(MARK, { servers: ["shop"] }, { attachments: [resources.flowFile] });
  const theirs = { mailbox: their, ...resources, ...(await flowOn(app, their, definition)) };
  Object.assign(ours, await mailIn(app, our, { from: DANA, text: "My invoice, please." }));
  Object.assign(theirs, await workIn(app, theirs));

  // A search and a report each first catch up with all the mail.
  await app.call("listConversations", { q: "any" });
  await app.call("getInsights");
  await app.stop();
  app.store = await openStore(createConfig(app.dataDir, "http://127.0.0.1:3000", app.env));
  onTestFinished(() => app.store.close());
  Object.assign(theirs, await proposalsFor(app, theirs));
  return { app, model, ours, theirs, traces: () => tracesOf(app, theirs) };
}

async function addMailbox(app, address) {
  const local = ({ port }) => ({ host: "127.0.0.1", port, tls: false, user: address });
  const servers = { imap: local(await serverFor()), smtp: local(app.smtp) };
  return (await app.call("connectMailbox", { address, ...servers, password: MAILBOX.password })).id;
}

async function flowOn(app, mailboxId, definition) {
  const { id } = await app.call("createFlow", { definition });
  await app.call("publishFlow", { id, revision: (await app.call("getFlow", { id })).revision });
  await app.call("setMailboxFlow", { id: mailboxId, flow: { id } });
  return { flow: id, flowRevision: (await app.call("getFlow", { id })).revision, definition };
}

async function resourcesOf(app, mailboxId, shop) {
  const mailboxIds = [mailboxId];
  const note = { title: `Returns of a ${MARK}`, text: `Returns take a ${MARK} a week.`, mailboxIds };
  const rows = `E-mail,Status,${MARK}\n${DANA},${MARK} shipped,1\n`;
  await app.call("saveToolServer", { name: "shop", url: shop.url, auth: "token", token: shop.token, mailboxIds });
  await app.call("saveSecret", { name: `${MARK}-key`, host: new URL(shop.url).host, value: "key", mailboxIds });
  await app.call("allowHost", { host: new URL(shop.url).host });
  await app.call("saveSkill", { name: "returns", description: MARK, instructions: MARK, mailboxIds });
  return {
    shopUrl: shop.url,
    table: (await upload(app, "saveTable", { name: "orders", addressColumn: "e-mail", mailboxIds }, rows)).id,
    document: (await app.call("saveKnowledge", note)).id,
    upload: (await upload(app, "uploadKnowledge", { name: "terms.txt", mailboxIds }, `Terms of a ${MARK}.`)).id,
    knowledgeDraft: (await app.call("saveKnowledgeDraft", { ...note, title: `New ${MARK}` })).id,
    flowFile: (await upload(app, "uploadFlowFile", { name: `${MARK}.txt` }, MARK)).id,
    memory: (await app.call("addMemory", { mailboxId, address: DANA, text: `Likes a ${MARK}.` })).id,
  };
}

async function mailIn(app, mailboxId, mail) {
  const { address } = await mailboxById(app.store, mailboxId);
  await app.receive({ to: address, ...mail }, { mailboxId });
  await app.settle();
  const [{ id }] = (await app.call("listConversations", { mailboxId, address: mail.from })).items;
  const { runId, latestMessageId, drafts } = await app.call("getConversation", { id });
  const { request } = await app.call("getAgentRequest", { conversationId: id });
  return { conversation: id, run: runId, message: latestMessageId, draft: drafts[0]?.id, request: request?.id };
}

async function workIn(app, { mailbox, flow }) {
  const from = (name, text) => mailIn(app, mailbox, { from: name, subject: `A ${MARK}`, text });
  const attached = withAttachment(`${MARK}.txt`, "text/plain", MARK, `The invoice for my ${MARK}.`);
  const main = await mailIn(app, mailbox, { from: DANA, subject: `My ${MARK}`, ...attached });
  const [refund, question] = [
    await from(`a@${MARK}.example`, "refund me"),
    await from(`b@${MARK}.example`, "ask them"),
  ];
  const blocked = await from(`c@${MARK}.example`, "Another invoice");
  const robot = { from: `robot@${MARK}.example`, subject: MARK, headers: { "Auto-Submitted": "auto-generated" } };
  await mailIn(app, mailbox, robot);
  const insider = { ...PERSON, mailboxIds: [mailbox] };
  await app.call("setSenderRule", { id: blocked.conversation, blocked: true }, insider);
  const file = (await upload(app, "uploadAttachment", { name: `${MARK}.txt`, type: "text/plain" }, MARK)).id;
  const savedCase = (await app.call("saveCase", { conversationId: main.conversation })).id;
  await app.call("editDraft", { id: main.draft, revision: 1, attachments: [file] });
  const evaluation = (await app.call("startEval", { flowId: flow })).id;
  await app.call("startReplay", { id: flow });
  await upload(
    app,
    "uploadHistory",
    { mailboxId: mailbox },
    `From x Mon Jan 1 00:00:00 2024\nSubject: ${MARK}\n\nOld\n`,
  );
  await app.settle();
  const [example] = await vi.waitUntil(async () => {
    const rows = await app.store.db.select().from(learnedExamples).where(eq(learnedExamples.mailboxId, mailbox));
    return rows.length > 0 && rows;
  }, 30_000);
  const { events } = (await app.call("getRunTimeline", { runId: refund.run })).steps.at(-1);
  const colleague = await app.colleague(`${MARK}`, "editor", [mailbox]);
  await (await oauthClient(app, { client_name: MARK })).tokens({ person: colleague, mailboxIds: [mailbox] });
  await colleague.call("reportPresence", { tab: "one", conversationId: main.conversation });
  return {
    ...main,
    ...{ file, savedCase, evaluation, example: example.id, colleague: colleague.id },
    ...{ agentRun: refund.run, toolCall: refund.request, question: question.request },
    turn: events.find(({ type }) => type === "turn").id,
    toolResult: events.find(({ type }) => type === "result").id,
    note: (await app.call("addNote", { id: main.conversation, text: `A rude ${MARK}.` })).id,
    token: (await colleague.call("createApiToken", { name: MARK, scopes: ["read"] })).body.id,
    connection: (await colleague.call("listAssistants")).body.items[0].id,
  };
}

/** The worker's search would take these away, since no mail supports them. */
async function proposalsFor(app, { mailbox, flow, draft }) {
  const rewrite = { step: "answer", templateKey: "key", current: MARK, template: MARK, examples: [draft] };
  const suggestion = { kind: "rewrite", rewrite: { ...rewrite, changed: 5, correspondents: 5 } };
  const proposal = { id: newId(), mailboxId: mailbox, targetFlowId: flow, status: "open", updatedAt: 1, suggestion };
  const steps = { keywords: [], extracts: false, lookups: [], placement: {}, examples: [] };
  const counts = {
    ...{ mails: 8, correspondents: 8, leftOut: 0, replay: { tried: 8, drafted: 8, byKeyword: 0, others: 0 } },
    monthly: { mails: 8, byPeople: 8, calls: 0, cost: 0 },
  };
  const branch = { name: MARK, description: MARK, template: MARK, language: "en", ...counts, ...steps };
  const topic = { ...proposal, id: newId(), suggestion: { kind: "category", branches: [branch] } };
  await app.store.db.insert(proposals).values([proposal, topic]);
  return { proposal: proposal.id, topic: topic.id };
}

/** Their ids, which nobody else should learn either. */
export function idsOf({ shopUrl: _, ...theirs }) {
  return Object.values(theirs).filter((value) => typeof value === "string");
}

/** A flow that names a file out of its reach keeps what it was given, as the name of a missing file. */
export const withoutEchoes = (text) => text.replaceAll(/missing:\w+/g, "");

/** The pause and the rules are stored for all mailboxes together, so they are read as a colleague there sees them. */
const NOT_BY_MAILBOX = ["audit_log", "settings", "sender_rules"];

/** Every stored row that has to do with their mailbox, whatever its table. */
async function tracesOf(app, theirs) {
  const signs = new RegExp([MARK, ...idsOf(theirs)].join("|"), "i");
  const traces = [];
  for (const { name: table, columns } of shapes().filter(({ name }) => !NOT_BY_MAILBOX.includes(name))) {
    const stored = await app.store.driver.execute(`select ${columns.map(({ name }) => `"${name}"`)} from "${table}"`);
    // The worker may pack a mail at any moment.
    const rows = stored
      .map((row) => unpackedRow(table, Object.fromEntries(columns.map(({ name }, at) => [name, row[at]]))))
      .map((row) => `${table} ${JSON.stringify(Object.values(row))}`);
    traces.push(...rows.filter((row) => signs.test(withoutEchoes(row))));
  }
  const insider = { ...PERSON, mailboxIds: [theirs.mailbox] };
  traces.push(`paused ${(await app.call("getStatus", {}, insider)).sendingPaused}`);
  traces.push(`rules ${JSON.stringify(await app.call("listSenderRules", {}, insider))}`);
  return new Set(traces);
}
