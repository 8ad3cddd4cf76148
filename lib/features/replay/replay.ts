import { setImmediate } from "node:timers/promises";
import { and, desc, eq, lte } from "drizzle-orm";
import { mailsBefore, type ReceivedMail, receivedIn } from "#core/conversations/received-mail.ts";
import { messages } from "#core/conversations/schema.ts";
import { type Mailbox, mailboxes } from "#core/mailboxes/schema.ts";
import { mailboxFacts, storedFacts } from "#core/runs/run-input.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { type CompiledFlow, compileFlow } from "#engine/flow/compile.ts";
import { cached } from "#platform/base/caches.ts";
import { newId } from "#platform/base/id.ts";
import { SECOND } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { keywordTrial, learnedInReplay } from "./cheap-rungs.ts";
import { commonSteps } from "./common-steps.ts";
import { outlookOf } from "./outlook/outlook.ts";
import { inputsOf } from "./replay-inputs.ts";
import { answerer } from "./replay-mail.ts";
import { correctionsOf, type MailRecord, recordsFor } from "./replay-records.ts";
import { addToTally } from "./replay-tally.ts";
import { emptyTally } from "./routes.ts";
import { type Replay, replays } from "./schema.ts";

/** Between two batches the event loop is free; between two slices the result is saved and the worker may stop. */
const BATCH = 50;
const PAID_BATCH = 8;
const SLICE = SECOND;
const KEPT_REPLAYS = 10;

/** Compiling a large flow and its keywords takes a fifth of a slice. */
const compiledDraft = cached(2, compileFlow);

export const replayJob = defineJob<{ id: string; done: number }>("replay");

type Plan = Pick<Replay, "flowId" | "revision" | "versionId" | "mailboxIds" | "allowedCalls" | "definition">;

/** Starts running a draft and the published version over the newest `most` stored mails. */
export async function startReplay(store: Store, plan: Plan, most: number): Promise<Replay> {
  compiledDraft(plan.definition);
  const total = Math.min(most, await store.db.$count(messages, receivedIn(plan.mailboxIds)));
  const replay: Replay = {
    ...plan,
    id: newId(),
    status: "running",
    total,
    cursor: null,
    problem: null,
    createdAt: Date.now(),
    tally: { ...emptyTally(), inputs: await inputsOf(store, plan) },
  };
  await store.transaction(async () => {
    const ofFlow = eq(replays.flowId, plan.flowId);
    await stopReplays(store, plan.flowId);
    const [oldest] = await store.db
      .select({ id: replays.id })
      .from(replays)
      .where(ofFlow)
      .orderBy(desc(replays.id))
      .limit(1)
      .offset(KEPT_REPLAYS);
    if (oldest) await store.db.delete(replays).where(and(ofFlow, lte(replays.id, oldest.id)));
    await store.db.insert(replays).values(replay);
    await replayJob.enqueue(store, { id: replay.id, done: 0 });
  }, plan.flowId);
  return replay;
}

export async function stopReplays(store: Store, flowId: string): Promise<void> {
  await store.db
    .update(replays)
    .set({ status: "stopped" })
    .where(and(eq(replays.flowId, flowId), eq(replays.status, "running")));
  await store.publish("progress", "replay");
}

export async function continueReplay(
  store: Store,
  job: { id: string; done: number },
  portsFor: PortsFor,
): Promise<void> {
  const [replay] = await store.db.select().from(replays).where(eq(replays.id, job.id));
  if (replay?.status !== "running" || replay.tally.done !== job.done) return;
  const { flowId, total, allowedCalls } = replay;
  const tally = { ...emptyTally(), ...replay.tally };
  const slow = answerer(store, tally, replay.problem ? 0 : allowedCalls, keywordTrial(store, flowId));
  const drafted = compiledDraft(replay.definition);
  const live = replay.versionId ? (await compiledVersion(store, replay.versionId)).flow : undefined;
  const sharing = live && commonSteps(live, drafted);
  const sideOf = (flow: CompiledFlow) => {
    const replaying = slow.replaying(flow);
    return { flow, replaying: sharing?.(replaying) ?? replaying };
  };
  const [draft, published] = [sideOf(drafted), live && sideOf(live)];
  const corrections = await correctionsOf(store, flowId, draft.flow);
  const boxes = await store.db.select().from(mailboxes).where(among(mailboxes.id, replay.mailboxIds));
  const facts = new Map(await Promise.all(boxes.map(async (box) => [box, await storedFacts(store, box)] as const)));

  async function replayMail(message: ReceivedMail, mailbox: Mailbox, record: MailRecord) {
    const { id: messageId, conversationId, address, mail, receivedAt: now } = message;
    const sitting = { message, record, counted: new Set<string>() };
    slow.seat(sitting);
    async function through({ flow, replaying }: typeof draft) {
      const ports = await portsFor({ mailbox, address, flowId, flow, conversationId, messageId, runId: null });
      const learned = ports.learned && learnedInReplay(ports.learned, flow, record);
      const runInput = { mail, unanswered: [mail], mailbox: mailboxFacts(mailbox), now, ports: { ...ports, learned } };
      return outlookOf(replaying, { ...runInput, facts: facts.get(mailbox) });
    }
    // The published side goes first, since the learned rung knows its steps by their published names.
    const before = published && (await through(published));
    const after = await through(draft);
    slow.unseat(sitting);
    return { messageId, correction: corrections.get(messageId), before, after };
  }

  let { cursor } = replay;
  let finished = false;
  for (const until = Date.now() + SLICE; !finished && Date.now() < until; await setImmediate()) {
    const size = Math.min(total - tally.done, tally.spent.calls < allowedCalls ? PAID_BATCH : BATCH);
    const batch = await mailsBefore(store, replay.mailboxIds, cursor, size);
    const records = await recordsFor(store, batch);
    const replayed = batch.flatMap((message) => {
      const [mailbox, record] = [boxes.find(({ id }) => id === message.mailboxId), records.get(message.id)];
      return mailbox && record ? replayMail(message, mailbox, record) : [];
    });
    for (const result of await Promise.all(replayed)) addToTally(tally, result);
    tally.done += batch.length;
    const last = batch.at(-1);
    if (last) cursor = { receivedAt: last.receivedAt, id: last.id };
    finished = !last || tally.done >= total;
  }
  await store.transaction(async () => {
    const problem = replay.problem ?? (slow.gaveUp() || null);
    await store.db.update(replays).set({ tally, cursor, problem }).where(eq(replays.id, job.id));
    if (finished)
      await store.db.update(replays).set({ status: "done", total: tally.done }).where(eq(replays.id, job.id));
    else await replayJob.enqueue(store, { id: job.id, done: tally.done });
    await store.publish("progress", "replay");
  });
}
