import { and, eq, sql } from "drizzle-orm";
import type { Conversation } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { type Facts, release } from "#engine/flow/holds.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Proposal, Rung } from "#engine/steps/step.ts";
import { newId } from "#platform/base/id.ts";
import { prepared } from "#platform/db/query.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { withoutRepeating } from "./changes.ts";
import { inRestoreGap } from "./restore-gap.ts";
import { type Draft, drafts } from "./schema.ts";
import { wakeSenders } from "./wake.ts";

export interface Proposed {
  proposal: Proposal & { step: string | null; rung: Rung };
  conversation: Pick<Conversation, "id" | "address" | "unanswered">;
  answers: { id: string; mail: Mail };
  runId: string | null;
  author: Author;
  /** What has happened since its run began. */
  since?: Pick<Facts, "rolledBack" | "writtenSince" | "fromHistory">;
}

/** Stores proposals as drafts, and releases those that may go without approval. */
export async function proposeDrafts(store: Store, mailbox: Mailbox, proposed: Proposed[]): Promise<Draft[]> {
  const now = Date.now();
  const fromTheGap = await inRestoreGap(
    store,
    proposed.flatMap(({ runId, answers }) => (runId ? answers.id : [])),
  );
  const rows = proposed.map(({ proposal, conversation, answers, runId, author, since }): Draft => {
    const { to, subject, automatic, hold } = release(proposal, answers.mail, {
      ...since,
      forms: mailbox.settings.forms,
      unanswered: conversation.unanswered.length,
      restored: fromTheGap.has(answers.id),
    });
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
      bcc: [],
      subject,
      text: proposal.text,
      formatted: null,
      signature: null,
      attachments: proposal.attachments ?? [],
      origins: proposal.origins,
      author,
    };
  });
  for (const [at, row] of rows.entries())
    if (row.notes.change) rows[at] = await withoutRepeating(store, row, rows.slice(0, at));
  await store.insertAll(drafts, rows);
  await wakeSenders(
    store,
    rows.filter(({ automatic }) => automatic),
  );
  return rows;
}

const sentIn = prepared((db) =>
  db
    .select({ key: drafts.templateKey, notes: drafts.notes })
    .from(drafts)
    .where(
      and(
        eq(drafts.conversationId, sql.placeholder("conversationId")),
        // Written so that the search goes by conversation, not by status.
        sql`${drafts.status} || '' in ('sending', 'sent', 'unknown')`,
      ),
    ),
);

/** The templates that have gone out in a conversation, or may have. */
export async function sentTemplates(store: Store, conversationId: string): Promise<string[]> {
  const sent = await sentIn(store, { conversationId });
  return sent.flatMap(({ key, notes }) => key ?? notes.templates ?? []);
}
