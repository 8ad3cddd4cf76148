import { and, eq } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import type { Call } from "#core/operations/operation.ts";
import { draftRevisions, drafts } from "#core/outbox/schema.ts";
import { shownTo } from "#features/inbox/operations/views.ts";
import { LONGEST_TEXT, withoutSignature } from "#features/topics/exchange.ts";
import { clip } from "#platform/base/text.ts";
import { among } from "#platform/db/query.ts";
import type { Branch, Rewrite } from "../schema.ts";
import { branchTrial } from "../try-branch.ts";

const LONGEST_QUESTION = 400;

/** `drafted` is the template's text for this mail, or null where the branch would pass it on. */
export interface Example {
  conversationId: string;
  subject: string;
  question: string;
  sent: string;
  drafted: string | null;
}

/** Read when asked for and never stored, so erased mail is gone from them too. */
export async function branchExamples(branch: Branch, mailbox: Mailbox, { store, actor }: Call): Promise<Example[]> {
  const { id, conversationId, address, mail } = messages;
  const rows = await store.db
    .select({ id, conversationId, address, mail })
    .from(messages)
    .where(and(among(id, branch.examples.flat()), shownTo(actor, address)));
  const trial = branchTrial(store, mailbox, branch);
  const examples: Example[] = [];
  for (const ids of branch.examples) {
    const [received, reply] = ids.map((wanted) => rows.find((row) => row.id === wanted));
    if (!received || !reply) continue;
    const sent = withoutSignature(reply.mail.newText, mailbox.settings.signature);
    examples.push({ ...asked(received), sent, drafted: await trial(received.mail, received.address) });
  }
  return examples;
}

export async function rewriteExamples({ examples }: Rewrite, { store, actor }: Call): Promise<Example[]> {
  const rows = await store.db
    .select({
      conversationId: drafts.conversationId,
      mail: messages.mail,
      sent: drafts.text,
      drafted: draftRevisions.text,
    })
    .from(drafts)
    .innerJoin(messages, eq(messages.id, drafts.answers))
    .innerJoin(draftRevisions, and(eq(draftRevisions.draftId, drafts.id), eq(draftRevisions.revision, 1)))
    .where(and(among(drafts.id, examples), shownTo(actor, drafts.address)));
  return rows.map((row) => ({ ...asked(row), sent: clip(row.sent, LONGEST_TEXT), drafted: row.drafted }));
}

function asked({ conversationId, mail }: Pick<typeof messages.$inferSelect, "conversationId" | "mail">) {
  return { conversationId, subject: mail.subject, question: clip(mail.newText.trim(), LONGEST_QUESTION) };
}
