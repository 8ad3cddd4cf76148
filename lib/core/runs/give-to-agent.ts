import { and, eq } from "drizzle-orm";
import { runById } from "#core/conversations/rows.ts";
import { KEPT_FROM_MODELS, senderRuleFor } from "#core/conversations/sender-rules.ts";
import { drafts, UNSENT } from "#core/outbox/schema.ts";
import { givenToAgent } from "#engine/flow/take-over.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import { hasModel } from "#platform/models/models.ts";
import { subjectOf } from "./continue.ts";
import { beginRun, commitMoves } from "./moves.ts";
import { alreadyAnswered, replaceRun, unpaid } from "./redo.ts";
import { isOwed, runReplaced } from "./requests.ts";
import type { RunSubject } from "./run-input.ts";
import type { Run } from "./schema.ts";
import type { PortsFor } from "./scope.ts";
import { stateOf } from "./stored-state.ts";
import { compiledVersion, publishedVersion } from "./versions.ts";

/** Starts a new run in which the agent takes over from a conversation's latest one. No step is done again. */
export async function giveToAgent(store: Store, runId: string, note: string | undefined, portsFor: PortsFor) {
  const { mailboxId } = await runById(store, runId);
  await store.transaction(async () => {
    const run = await runById(store, runId);
    const subject = await subjectOf(store, run, portsFor);
    const { conversation } = subject;
    if (conversation.runId !== runId || (conversation.unanswered.at(-1) ?? run.messageId) !== run.messageId)
      throw runReplaced();
    const replies = await store.db
      .select()
      .from(drafts)
      .where(and(eq(drafts.conversationId, conversation.id), eq(drafts.kind, "reply")));
    const leaving = replies.some(
      ({ answers, status }) => answers === run.messageId && (status === "sending" || status === "unknown"),
    );
    if (leaving || !isOwed(conversation, run)) throw alreadyAnswered();
    const refusal = await whyNoAgent(store, subject, run);
    if (refusal) throw new SortroomError("conflict", refusal);

    const waiting = replies.find(
      (draft) => draft.runId === runId && UNSENT.includes(draft.status) && draft.sentAt === null,
    );
    const replied = conversation.unanswered.length === 0;
    const unsent = waiting && {
      ...{ kind: waiting.kind, text: waiting.text, origins: waiting.origins, attachments: waiting.attachments },
      ...{ automatic: false, templateKey: waiting.templateKey ?? undefined },
    };
    const given = givenToAgent(stateOf(run), unsent, replied);
    const state = { ...given, trace: unpaid(given.trace), note, byPerson: true };
    // A forward or a webhook that waits is not made again, so it stays.
    const newId = await replaceRun(store, conversation, run, GIVEN, { repliesOnly: true });
    const version = await versionFor(store, subject, run);
    await commitMoves(store, subject.mailbox, [
      await beginRun(store, subject, version, newId, state, { type: "reconsidered" }),
    ]);
  }, mailboxId);
}

type Subject = Omit<RunSubject, "portsFor">;

/** Why this mail cannot be given to an agent, if it cannot. */
export async function whyNoAgent(store: Store, subject: Subject, run: Run): Promise<Problem | undefined> {
  const { mailbox, conversation, latest } = subject;
  if (latest.mail.automated) return AUTOMATED;
  if (!(await hasModel(store))) return NO_MODEL;
  const { flow } = await versionFor(store, subject, run);
  if (![...flow.steps.values()].some(({ kind }) => kind.takesOver)) return NO_AGENT_STEP;
  return (await senderRuleFor(store, mailbox.id, conversation.address)).noModel ? KEPT_FROM_MODELS : undefined;
}

async function versionFor(store: Store, { mailbox }: Subject, run: Run) {
  return (await publishedVersion(store, mailbox.flowId)) ?? compiledVersion(store, run.flowVersionId);
}

const GIVEN: Problem = {
  code: "stale-given-to-agent",
  message: "The mail was given to the agent.",
  remedy: "See the agent's draft.",
};
const AUTOMATED: Problem = {
  code: "agent-not-for-automated",
  message: "An agent does not answer automated mail.",
  remedy: "Write the reply yourself, or close it.",
};
const NO_MODEL: Problem = {
  code: "agent-needs-model",
  message: "An agent needs a model, and none is set.",
  remedy: "Choose one in Settings, or write the reply yourself.",
};
const NO_AGENT_STEP: Problem = {
  code: "no-agent-step",
  message: "This mailbox's flow has no Agent step.",
  remedy: "Add one and publish the flow, or write the reply yourself.",
};
