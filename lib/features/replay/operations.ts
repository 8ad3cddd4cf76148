import { setTimeout as sleep } from "node:timers/promises";
import { and, desc, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { messages } from "#core/conversations/schema.ts";
import { sees } from "#core/operations/actor.ts";
import { cursor } from "#core/operations/concise.ts";
import { type Call, defineOperation } from "#core/operations/operation.ts";
import { currentDraft } from "#features/flows/flow-drafts.ts";
import { flowId, mailboxesFor, requireFlow } from "#features/flows/operations/access.ts";
import { shownTo } from "#features/inbox/operations/views.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import { files } from "#platform/db/schema.ts";
import { conciseReplay } from "./concise.ts";
import * as replaying from "./replay.ts";
import { changedSince } from "./replay-inputs.ts";
import { emptyTally } from "./routes.ts";
import { type Replay, replays } from "./schema.ts";

export { compareCare } from "./compare-care.ts";

const REPLAY_REUSED = 10 * MINUTE;
const REPLAY_AWAITED = 10 * SECOND;
const REPLAY_POLL = 100;

export type ShownReplay = Awaited<ReturnType<typeof shown>>;

export const startReplay = defineOperation({
  summary:
    "Compares a flow's draft with the published version on stored mail, with recorded answers and without sending. Complete once `status` is `done`.",
  scope: "design",
  assistants: true,
  route: "POST /flows/:id/replay",
  input: z.object({
    ...flowId,
    mailboxId: z.string().optional(),
    /** The newest this many. */
    mails: z.int().min(1).max(1_000_000).default(10_000),
    allowedCalls: z.int().min(0).max(1_000_000).default(0).describe("The most new model calls that it may make"),
    reuse: z.boolean().default(false).describe("Returns the latest replay instead, if it is recent and up to date"),
  }),
  async run({ id, mailboxId, mails, allowedCalls, reuse }, call) {
    const { store, actor } = call;
    const latest = reuse && (await getReplay.run({ id }, call));
    if (latest && isCurrent(latest)) return latest;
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
  tool: {
    name: "replay_flow",
    hint: "It is free; call again until then.",
    arguments: { flow: "id", cursor },
    input: () => ({ reuse: true }),
    async answer(replay, { flow: id, cursor }, { perform, url }) {
      for (let waited = 0; replay.status === "running" && waited < REPLAY_AWAITED; waited += REPLAY_POLL) {
        await sleep(REPLAY_POLL);
        replay = (await perform(getReplay, { id })) ?? replay;
      }
      return conciseReplay(replay, cursor, url);
    },
  },
});

export const getReplay = defineOperation({
  summary:
    "Returns a flow's latest replay: what would happen differently, corrections that the draft gets wrong, routes, who or what answers, and cost before and after. It is complete once `status` is `done`. `outdated` lists what has changed since.",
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
    const visible = all.find(({ mailboxIds }) => mailboxIds.every((mailboxId) => sees(call.actor, mailboxId)));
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

function isCurrent({ status, createdAt, outdated }: ShownReplay): boolean {
  return (
    outdated.length === 0 && (status === "running" || (status === "done" && createdAt > Date.now() - REPLAY_REUSED))
  );
}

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
