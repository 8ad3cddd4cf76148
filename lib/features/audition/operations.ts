import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { type Call, defineOperation, visibleMailbox } from "#core/operations/operation.ts";
import { flows } from "#core/runs/schema.ts";
import { currentDraft, draftDiffersFrom } from "#features/flows/flow-drafts.ts";
import { readableFlow, requireFlow } from "#features/flows/operations/access.ts";
import { proposals } from "#features/proposals/schema.ts";
import { LONGEST_TEXT, withoutSignature } from "#features/topics/exchange.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";
import { among, columns } from "#platform/db/query.ts";
import { hasModel } from "#platform/models/models.ts";
import * as auditioning from "./audition.ts";
import { auditionMails, auditions } from "./schema.ts";
import { summaryOf } from "./summary.ts";

const ofMailbox = { mailboxId: z.string() };
const minutes = z.coerce.number().min(0).max(600);

export const startAudition = defineOperation({
  title: "Audition started",
  summary:
    "Starts running a flow's draft on imported mail that it was not built from. It sends, changes and teaches nothing.",
  scope: "design",
  route: "POST /mailboxes/:mailboxId/audition",
  input: z.object({
    ...ofMailbox,
    flowId: z.string().optional().describe("By default, the flow that holds the mailbox's topics, or else its own"),
    allowedCalls: z.int().min(0).max(100_000).default(0).describe("The most new model calls that it may make"),
  }),
  audit: ({ mailboxId }) => ({ mailboxId }),
  async run({ mailboxId, flowId, allowedCalls }, call) {
    const { id } = await visibleMailbox(call, mailboxId);
    const flow = flowId ? await requireFlow(call, flowId) : await usualFlow(call, id);
    if (!flow)
      throw new SortroomError("invalid", {
        code: "audition-no-flow",
        message: "This mailbox has no flow to audition.",
        remedy: "Accept some of its topics, or choose a flow for it.",
      });
    const { definition } = await currentDraft(call.store, flow.id);
    await auditioning.startAudition(call.store, { mailboxId, flowId: flow.id, definition, allowedCalls });
    return { status: "running" };
  },
});

export const stopAudition = defineOperation({
  summary: "Stops a mailbox's audition. The mail that is under way still finishes.",
  scope: "design",
  route: "POST /mailboxes/:mailboxId/audition/stop",
  input: z.object(ofMailbox),
  async run({ mailboxId }, call) {
    await visibleMailbox(call, mailboxId);
    const running = and(eq(auditions.mailboxId, mailboxId), eq(auditions.status, "running"));
    await call.store.db.update(auditions).set({ status: "stopped" }).where(running);
    await call.store.publish("progress", "audition");
    return { stopped: true };
  },
});

export const getAudition = defineOperation({
  summary:
    "Sums up a mailbox's latest audition by topic and route. It is complete once `status` is `done`. Counts are of the mails tried; `estimate` and `hoursSaved` are for all the answered mail.",
  scope: "read",
  route: "GET /mailboxes/:mailboxId/audition",
  input: z.object({
    ...ofMailbox,
    writing: minutes.default(4).describe("Minutes that a person takes to write an answer"),
    checking: minutes.default(0.5).describe("Minutes that a person takes to read a draft"),
  }),
  async run({ mailboxId, ...assumption }, call) {
    const { store } = call;
    const { audition, mails } = await latest(call, mailboxId);
    const flow = audition ? await readableFlow(call, audition.flowId) : await usualFlow(call, mailboxId);
    const withModel = await hasModel(store);
    if (!flow || !audition)
      return { flow: flow ? { id: flow.id, name: flow.name } : null, hasModel: withModel, audition: null };
    const { id, status, allowedCalls, spent, problem, createdAt, groups, definition } = audition;

    const tried = mails.flatMap(({ result, groupId }) => (result ? { ...result, groupId } : []));
    return {
      flow: { id: flow.id, name: flow.name },
      hasModel: withModel,
      audition: {
        ...{ id, status, allowedCalls, spent, problem, createdAt, planned: mails.length },
        /** The draft has changed since. */
        outdated: await draftDiffersFrom(store, flow.id, definition),
        ...summaryOf(groups, tried, assumption),
      },
    };
  },
});

export const listAuditionMails = defineOperation({
  summary: "Lists the mails of a mailbox's latest audition, each with its draft and with what the team sent.",
  scope: "read",
  route: "GET /mailboxes/:mailboxId/audition/mails",
  input: z.object({
    ...ofMailbox,
    topic: z.string().optional().describe("The `id` of one of the audition's `topics`"),
    verdict: z.enum(["same", "lacks-facts", "different", "no-draft", "unknown"]).optional(),
    limit: z.coerce.number().int().min(1).max(1000).default(50),
  }),
  async run({ mailboxId, topic, verdict, limit }, call) {
    const { mailbox, mails } = await latest(call, mailboxId);
    const wanted = mails.flatMap(({ result, ...mail }) =>
      result && (topic ?? mail.groupId) === mail.groupId && (verdict ?? result.verdict) === result.verdict
        ? { ...mail, result }
        : [],
    );
    const shown = wanted.slice(0, limit);
    const ids = shown.flatMap(({ messageId, replyId }) => [messageId, replyId]);
    const rows = await call.store.db
      .select(columns(messages, "id", "conversationId", "from", "subject", "receivedAt", "mail"))
      .from(messages)
      .where(among(messages.id, ids));
    const stored = new Map(rows.map((row) => [row.id, row]));
    const items = shown.flatMap(({ messageId, replyId, groupId, result, draft }) => {
      const [received, reply] = [stored.get(messageId), stored.get(replyId)];
      if (!received || !reply) return [];
      const { mail, ...about } = received;
      const sent = clip(withoutSignature(reply.mail.newText, mailbox.settings.signature), LONGEST_TEXT);
      return { ...about, ...result, topic: groupId, question: clip(mail.newText.trim(), LONGEST_TEXT), draft, sent };
    });
    return { items, total: wanted.length };
  },
});

async function latest(call: Call, mailboxId: string) {
  const { db } = call.store;
  const mailbox = await visibleMailbox(call, mailboxId);
  const [audition] = await db.select().from(auditions).where(eq(auditions.mailboxId, mailboxId));
  // Its drafts would show the templates of a flow that the caller may not read.
  if (!audition || !(await readableFlow(call, audition.flowId))) return { mailbox, mails: [] };
  const own = eq(auditionMails.auditionId, audition.id);
  return { mailbox, audition, mails: await db.select().from(auditionMails).where(own).orderBy(auditionMails.position) };
}

/** A flow made from a mailbox's topics becomes its own only when it is published. */
async function usualFlow(call: Call, mailboxId: string) {
  const [made] = await call.store.db
    .select({ id: flows.id })
    .from(proposals)
    .innerJoin(flows, eq(flows.id, proposals.targetFlowId))
    .where(and(eq(proposals.mailboxId, mailboxId), eq(proposals.status, "accepted")))
    .orderBy(desc(proposals.updatedAt))
    .limit(1);
  const id = made?.id ?? (await visibleMailbox(call, mailboxId)).flowId;
  return id ? readableFlow(call, id) : undefined;
}
