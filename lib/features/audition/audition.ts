import { setImmediate } from "node:timers/promises";
import { and, eq, isNull } from "drizzle-orm";
import { mailboxById, mailsById } from "#core/conversations/rows.ts";
import { DERIVED_ROWS_LOCK } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { type CompiledFlow, compileFlow } from "#engine/flow/compile.ts";
import { learnersOf } from "#features/learning/learners.ts";
import { learningIsOn } from "#features/learning/port.ts";
import { learnedExamples } from "#features/learning/schema.ts";
import { questionsOf } from "#features/learning/sortings.ts";
import { branchesIn, proposals } from "#features/proposals/schema.ts";
import { LONGEST_TEXT, withoutSignature } from "#features/topics/exchange.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { spread } from "#platform/base/lists.ts";
import { MINUTE, SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { matcher } from "./match.ts";
import { sampleOf } from "./sample.ts";
import { type Audition, auditionMails, auditions } from "./schema.ts";
import { trialOf } from "./trial.ts";

const SLICE = 2 * SECOND;
const REPLIES_READ = 200;
/** Encoding a history for the learned rung can take minutes. */
const PATIENCE = { teaching: MINUTE / 2, building: 10 * MINUTE, poll: SECOND / 4 };

export const auditionJob = defineJob<{ id: string }>("audition");

type Plan = Pick<Audition, "mailboxId" | "flowId" | "definition" | "allowedCalls">;

/** Replaces the mailbox's last audition. */
export function startAudition(store: Store, plan: Plan): Promise<void> {
  compileFlow(plan.definition);
  return store.transaction(async () => {
    const { groups, mails } = await sampleOf(store, plan.mailboxId);
    if (mails.length === 0)
      throw new SortroomError("invalid", {
        code: "audition-no-mail",
        message: "There is no answered mail that this flow was not built from.",
        remedy: "Import more of the mailbox's history, and wait for its topics.",
      });
    const id = newId();
    await store.db.delete(auditions).where(eq(auditions.mailboxId, plan.mailboxId));
    const begun = { id, groups, spent: { calls: 0, cost: 0 }, problem: null, createdAt: Date.now() };
    await store.db.insert(auditions).values({ ...plan, ...begun, status: "running" });
    await store.insertAll(
      auditionMails,
      mails.map((mail) => ({ ...mail, auditionId: id, result: null, draft: null })),
    );
    await auditionJob.enqueue(store, { id });
    await store.publish("progress", "audition");
  }, DERIVED_ROWS_LOCK);
}

export async function continueAudition(store: Store, { id }: { id: string }, portsFor: PortsFor): Promise<void> {
  const running = and(eq(auditions.id, id), eq(auditions.status, "running"));
  const [audition] = await store.db.select().from(auditions).where(running);
  if (!audition) return;
  const flow = compileFlow(audition.definition);
  if (await isStillLearning(store, audition, flow))
    return auditionJob.enqueue(store, { id }, Date.now() + PATIENCE.poll);
  const mailbox = await mailboxById(store, audition.mailboxId);
  const match = await matcherFor(store, id, mailbox);
  const trial = await trialOf(store, { audition, mailbox, flow, portsFor, match });
  const own = eq(auditionMails.auditionId, id);
  const waiting = await store.db
    .select()
    .from(auditionMails)
    .where(and(own, isNull(auditionMails.result)))
    .orderBy(auditionMails.position);

  for (const until = Date.now() + SLICE; Date.now() < until; await setImmediate()) {
    const mail = waiting.shift();
    if (!mail || (await store.db.$count(auditions, running)) === 0) break;
    const tried = await trial.run(mail);
    await store.transaction(async () => {
      const row = and(own, eq(auditionMails.messageId, mail.messageId));
      if (tried) await store.db.update(auditionMails).set(tried).where(row);
      else await store.db.delete(auditionMails).where(row);
      await store.db.update(auditions).set(trial.spending()).where(eq(auditions.id, id));
    });
  }
  await store.transaction(async () => {
    if (waiting.length > 0) await auditionJob.enqueue(store, { id });
    else await store.db.update(auditions).set({ status: "done" }).where(running);
    await store.publish("progress", "audition");
  });
}

async function matcherFor(store: Store, id: string, { settings }: Mailbox) {
  const { replyId, groupId, auditionId, position } = auditionMails;
  const all = await store.db
    .select({ replyId, groupId })
    .from(auditionMails)
    .where(eq(auditionId, id))
    .orderBy(position);
  const some = spread(all, REPLIES_READ);
  const stored = await mailsById(
    store,
    some.map((one) => one.replyId),
  );
  const replies = some.map((one) => ({
    group: one.groupId,
    text: withoutSignature(stored.get(one.replyId)?.mail.newText ?? "", settings.signature).slice(0, LONGEST_TEXT),
  }));
  return matcher(replies, (await encoderOf(store))?.encode);
}

/** Just after topics are accepted, the flow does not yet sort as it will. */
async function isStillLearning(store: Store, { flowId, createdAt }: Audition, flow: CompiledFlow): Promise<boolean> {
  const waited = Date.now() - createdAt;
  if (!learningIsOn(store.config.env) || waited > PATIENCE.building) return false;
  const questions = questionsOf(flow);
  if (waited < PATIENCE.teaching) {
    const accepted = await store.db
      .select({ suggestion: proposals.suggestion })
      .from(proposals)
      .where(and(eq(proposals.targetFlowId, flowId), eq(proposals.status, "accepted")));
    const taught = await store.db
      .selectDistinct({ category: learnedExamples.category })
      .from(learnedExamples)
      .where(eq(learnedExamples.flowId, flowId));
    const topics = new Set(
      accepted.flatMap(({ suggestion }) => branchesIn(suggestion)).map(({ added }) => added?.category),
    );
    const isUntaught = (name: string) => topics.has(name) && !taught.some(({ category }) => category === name);
    if (questions.some(({ categories }) => categories.some(({ name }) => isUntaught(name)))) return true;
  }
  const behind = await Promise.all(questions.map((question) => learnersOf(store).isBehind({ flowId, ...question })));
  return behind.includes(true);
}
