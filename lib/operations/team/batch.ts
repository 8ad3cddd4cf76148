import { and, desc, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import { authorOf } from "../../auth/actor.ts";
import { isSortroomError, type Problem } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { draftById, mailsById } from "../../db/rows.ts";
import { conversations } from "../../db/schema/conversations.ts";
import { drafts } from "../../db/schema/drafts.ts";
import { approveDraft, type Seen } from "../../outbox/decide.ts";
import { seenDraft, undoTime } from "../inbox/drafts.ts";
import { inView } from "../inbox/views.ts";
import { defineOperation, requireVisible } from "../operation.ts";

/** As many as a person can look through. */
const LARGEST_BATCH = 50;
const LONGEST_QUESTION = 600;

export const listLikeDrafts = defineOperation({
  summary:
    "The waiting replies made from the same template as this draft. Any that was edited, is held for a reason, holds a model's text or answers several mails is left to be decided alone.",
  scope: "read",
  route: "GET /drafts/:id/like",
  input: z.object({ id: z.string() }),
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
      .orderBy(desc(drafts.id))
      .limit(LARGEST_BATCH);
    const plain = rows.filter(({ origins, unanswered }) => !origins.includes("model") && unanswered.length <= 1);
    const mails = await mailsById(
      store,
      plain.map(({ answers }) => answers),
    );
    return plain.map(({ origins: _origins, unanswered: _unanswered, answers, ...draft }) => ({
      ...draft,
      question: clip(mails.get(answers)?.mail.newText ?? "", LONGEST_QUESTION),
    }));
  },
});

export const approveDrafts = defineOperation({
  summary: "Approves these revisions. One that has changed or is already decided is refused, and the rest go on.",
  scope: "approve",
  route: "POST /drafts/approve",
  input: z.object({ drafts: z.array(seenDraft).min(1).max(LARGEST_BATCH) }),
  audit: (input) => input,
  async run(input, call) {
    const { store, actor } = call;
    const approved: Seen[] = [];
    const refused: (Seen & { problem: Problem })[] = [];
    for (const seen of input.drafts) {
      try {
        requireVisible(actor, await draftById(store, seen.id), "draft");
        await approveDraft(store, seen, authorOf(actor), undoTime(call));
        approved.push(seen);
      } catch (error) {
        if (!isSortroomError(error)) throw error;
        refused.push({ ...seen, problem: error.problem });
      }
    }
    return { approved, refused };
  },
});
