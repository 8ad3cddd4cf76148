import { and, desc, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { emptyTally } from "#engine/flow/routes.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { flowId, mailboxesFor, maySee, requireFlow } from "#features/flows/operations/access.ts";
import { shownTo } from "#features/inbox/operations/views.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import { files } from "#platform/db/schema.ts";
import * as replaying from "./replay.ts";
import { changedSince } from "./replay-inputs.ts";
import { type Replay, replays } from "./schema.ts";

export const startReplay = defineOperation({
  summary:
    "Starts running the draft and the published version over stored mail; getReplay has the result. It sends nothing, reuses recorded answers, and makes at most `allowedCalls` new calls.",
  scope: "design",
  assistants: true,
  route: "POST /flows/:id/replay",
  input: z.object({
    ...flowId,
    mailboxId: z.string().optional(),
    /** The newest this many. */
    mails: z.number().int().min(1).max(1_000_000).default(10_000),
    allowedCalls: z.number().int().min(0).max(1_000_000).default(0),
  }),
  async run({ id, mailboxId, mails, allowedCalls }, call) {
    const { store, actor } = call;
    if (allowedCalls > 0 && actor.kind === "assistant") {
      throw new SortroomError("forbidden", {
        code: "replay-spending",
        message: "Only a person can allow new calls for a replay.",
        remedy: "Ask the person to do it in Sortroom.",
      });
    }
    const { publishedVersionId: versionId } = await requireFlow(call, id, "change");
    if (actor.kind === "assistant") await refuseWhilePaying(call, id);
    const { revision, definition } = await currentDraft(store, id);
    const mailboxIds = (await mailboxesFor(call, id, mailboxId)).map((mailbox) => mailbox.id);
    const plan = { flowId: id, revision, definition, versionId, mailboxIds, allowedCalls };
    return shown(await replaying.startReplay(store, plan, mails), call);
  },
});

export const getReplay = defineOperation({
  summary:
    "Returns a flow's latest replay: what would happen differently, corrections that the draft gets wrong, rungs and cost before and after. It is complete once `status` is `done`. `outdated` lists what has changed since.",
  scope: "read",
  assistants: true,
  route: "GET /flows/:id/replay",
  input: z.object(flowId),
  async run({ id }, call) {
    await requireFlow(call, id);
    const all = await call.store.db
      .select({ id: replays.id, mailboxIds: replays.mailboxIds })
      .from(replays)
      .where(eq(replays.flowId, id))
      .orderBy(desc(replays.id));
    const visible = all.find(({ mailboxIds }) =>
      mailboxIds.every((mailboxId) => maySee(call.actor, { id: mailboxId })),
    );
    const [replay] = visible ? await call.store.db.select().from(replays).where(eq(replays.id, visible.id)) : [];
    return replay ? shown(replay, call) : null;
  },
});

export const stopReplay = defineOperation({
  summary: "Stops a flow's replay. Calls that are under way still finish.",
  scope: "design",
  input: z.object(flowId),
  async run({ id }, call) {
    await requireFlow(call, id, "change");
    await replaying.stopReplays(call.store, id);
    return { stopped: true };
  },
});

/** A new replay stops the one before, and a person may have paid for that. */
async function refuseWhilePaying({ store }: Call, id: string): Promise<void> {
  const paid = and(eq(replays.flowId, id), eq(replays.status, "running"), gt(replays.allowedCalls, 0));
  if ((await store.db.select({ id: replays.id }).from(replays).where(paid)).length === 0) return;
  throw new SortroomError("conflict", {
    code: "replay-under-way",
    message: "A person's replay of this flow is still running.",
    remedy: "Try again when it is done.",
  });
}

async function shown(replay: Replay, { store, actor }: Call) {
  const { id, flowId, revision, versionId, status, total, problem, createdAt } = replay;
  const { inputs: _, ...tally } = { ...emptyTally(), ...replay.tally };
  const { subject, from, conversationId, receivedAt } = messages;
  const ids = [...tally.changed, ...tally.wrong].map(({ messageId }) => messageId);
  const rows = await store.db
    .select({ id: messages.id, subject, from, conversationId, receivedAt })
    .from(messages)
    .where(and(among(messages.id, ids), shownTo(actor, messages.address)));
  const mails = new Map(rows.map((row) => [row.id, row]));
  const withMail = <Item extends { messageId: string }>(items: Item[]) =>
    items.flatMap((item) => {
      const mail = mails.get(item.messageId);
      return mail ? { ...item, mail } : [];
    });
  const effects = tally.differences.flatMap(({ changes }) => changes.flatMap(({ before, after }) => [before, after]));
  const attached = effects.flatMap((effect) => effect?.attachments ?? []);
  const named = await store.db.select({ id: files.id, name: files.name }).from(files).where(among(files.id, attached));
  const priced = [tally.after, tally.before].find(({ calls, cost }) => calls > 0 && cost !== null);
  return {
    id,
    flowId,
    revision,
    /** False when nothing is published to compare with. */
    compared: versionId !== null,
    status,
    total,
    problem,
    createdAt,
    outdated: await changedSince(store, replay),
    ...tally,
    fileNames: Object.fromEntries(named.map((file) => [file.id, file.name])),
    changed: withMail(tally.changed),
    wrong: withMail(tally.wrong),
    /** For `neededCalls`, at the average price of the calls on record. Null when there are none to go by. */
    estimatedCost: priced ? ((priced.cost ?? 0) / priced.calls) * tally.neededCalls : null,
  };
}
