import { and, eq, inArray } from "drizzle-orm";
import type { Conversation } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { addressed } from "#engine/flow/dry-run.ts";
import { holdFor } from "#engine/flow/holds.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Proposal, Rung } from "#engine/steps/step.ts";
import type { Problem } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { FROM_THE_GAP, inRestoreGap } from "./restore-gap.ts";
import { type Draft, drafts } from "./schema.ts";
import { wakeSenders } from "./wake.ts";

export interface Proposed {
  proposal: Proposal & { step: string | null; rung: Rung };
  conversation: Pick<Conversation, "id" | "address" | "unanswered">;
  answers: { id: string; mail: Mail };
  runId: string | null;
  author: Author;
  /** Keeps it from going by itself, and warns whoever approves it. */
  doubt?: Problem | undefined;
}

/** Stores proposals as drafts, and releases those that may go without approval. */
export async function proposeDrafts(store: Store, mailbox: Mailbox, proposed: Proposed[]): Promise<Draft[]> {
  const now = Date.now();
  const fromTheGap = await inRestoreGap(
    store,
    proposed.flatMap(({ runId, answers }) => (runId ? answers.id : [])),
  );
  const rows = proposed.map(({ proposal, conversation, answers, runId, author, doubt }): Draft => {
    const hold =
      doubt ??
      (fromTheGap.has(answers.id) ? FROM_THE_GAP : undefined) ??
      (proposal.automatic
        ? (holdFor(proposal, answers.mail, mailbox.settings.forms) ?? severalUnanswered(proposal, conversation))
        : undefined);
    const automatic = proposal.automatic && !hold;
    const { to, subject } = addressed(proposal, answers.mail);
    return {
      id: newId(),
      mailboxId: mailbox.id,
      conversationId: conversation.id,
      address: conversation.address,
      answers: answers.id,
      kind: proposal.kind,
      status: automatic ? "approved" : "pending",
      runId,
      step: proposal.step,
      rung: proposal.rung,
      templateKey: proposal.templateKey ?? null,
      automatic,
      approvedRevision: null,
      decidedBy: null,
      sendAt: automatic ? now : null,
      attempts: 0,
      sentAt: null,
      bouncedAt: null,
      problem: hold ?? null,
      createdAt: now,
      notes: proposal.notes ?? {},
      unfinished: null,
      revision: 1,
      to,
      cc: [],
      subject,
      text: proposal.text,
      attachments: proposal.attachments ?? [],
      origins: proposal.origins,
      author,
    };
  });
  await store.insertAll(drafts, rows);
  await wakeSenders(
    store,
    rows.filter(({ automatic }) => automatic),
  );
  return rows;
}

/** Whoever writes back after a template needs more than the same template. */
export async function refuseRepeat(
  store: Store,
  conversationId: string,
  { kind, templateKey }: Proposal,
): Promise<Problem | undefined> {
  if (kind !== "reply" || !templateKey) return undefined;
  const [earlier] = await store.db
    .select({ id: drafts.id })
    .from(drafts)
    .where(
      and(
        eq(drafts.conversationId, conversationId),
        eq(drafts.templateKey, templateKey),
        inArray(drafts.status, ["sending", "sent", "unknown"]),
      ),
    );
  return (
    earlier && {
      code: "template-repeated",
      message: "This template was already sent in this conversation.",
      remedy: "Write the follow-up yourself.",
    }
  );
}

/** A template answers one question, and would close the others unseen. */
function severalUnanswered({ kind }: Proposal, { unanswered }: Proposed["conversation"]): Problem | undefined {
  if (kind !== "reply" || unanswered.length < 2) return undefined;
  return {
    code: "hold-several",
    message: "More than one mail waits for this answer.",
    remedy: "Check that it answers them all, then approve or edit it.",
  };
}
