import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { draftById, mailboxById, mailsById } from "#core/conversations/rows.ts";
import { conversations } from "#core/conversations/schema.ts";
import { senderRuleFor } from "#core/conversations/sender-rules.ts";
import { byId, defineOperation, requireVisible } from "#core/operations/operation.ts";
import { approveDraft, requireFinished, type Seen } from "#core/outbox/decide.ts";
import { drafts } from "#core/outbox/schema.ts";
import { release } from "#engine/flow/holds.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { clip } from "#platform/base/text.ts";
import { seenDraft, undoTime } from "./drafts.ts";
import { inView } from "./views.ts";

/** As many as a person can look through. */
const LARGEST_BATCH = 50;
const LONGEST_QUESTION = 600;

export const listLikeDrafts = defineOperation({
  summary:
    "The waiting replies made from the same template as this draft, most urgent first. Any that was edited, has a hold or a warning, holds a model's text, answers several mails or goes to a blocked sender is left to be decided alone.",
  scope: "read",
  route: "GET /drafts/:id/like",
  input: byId,
  async run({ id }, { store, actor }) {
    const { mailboxId, templateKey } = requireVisible(actor, await draftById(store, id), "draft");
    if (!templateKey) return [];
    const rows = await store.db
      .select({
        id: drafts.id,
        revision: drafts.revision,
        conversationId: drafts.conversationId,
        answers: drafts.answers,
        to: drafts.to,
        text: drafts.text,
        origins: drafts.origins,
        notes: drafts.notes,
        name: conversations.name,
        subject: conversations.subject,
        unanswered: conversations.unanswered,
      })
      .from(drafts)
      .innerJoin(conversations, eq(conversations.id, drafts.conversationId))
      .where(
        and(
          eq(drafts.status, "pending"),
          eq(drafts.mailboxId, mailboxId),
          eq(drafts.templateKey, templateKey),
          eq(drafts.kind, "reply"),
          eq(drafts.revision, 1),
          isNull(drafts.problem),
          inView("approval"),
        ),
      )
      .orderBy(conversations.urgency, drafts.id)
      .limit(LARGEST_BATCH);
    const { settings } = await mailboxById(store, mailboxId);
    const mails = await mailsById(
      store,
      rows.map(({ answers }) => answers),
    );
    const plain = [];
    for (const { origins, notes, unanswered, answers, ...draft } of rows) {
      const mail = mails.get(answers)?.mail;
      if (!mail || notes.warnings?.length) continue;
      // What would keep this reply from going by itself keeps it from going unread.
      const facts = { forms: settings.forms, unanswered: unanswered.length };
      if (release({ kind: "reply", text: draft.text, origins, automatic: true }, mail, facts).hold) continue;
      if ((await senderRuleFor(store, mailboxId, draft.to)).blocked) continue;
      plain.push({ ...draft, question: clip(mail.newText, LONGEST_QUESTION) });
    }
    return plain;
  },
});

export const approveDrafts = defineOperation({
  title: "Drafts approved together",
  summary:
    "Approves these revisions. One that has changed, is unfinished or is already decided is refused, and the rest go on.",
  scope: "approve",
  route: "POST /drafts/approve",
  input: z.object({ drafts: z.array(seenDraft).min(1).max(LARGEST_BATCH) }),
  audit: (input) => input,
  async run(input, call) {
    const { store, actor, author } = call;
    const approved: Seen[] = [];
    const refused: (Seen & { problem: Problem })[] = [];
    for (const seen of input.drafts) {
      try {
        requireFinished(requireVisible(actor, await draftById(store, seen.id), "draft"));
        await approveDraft(store, seen, author, undoTime(call));
        approved.push(seen);
      } catch (error) {
        if (!isSortroomError(error)) throw error;
        refused.push({ ...seen, problem: error.problem });
      }
    }
    return { approved, refused };
  },
});
