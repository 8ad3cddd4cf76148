import { eq } from "drizzle-orm";
import { z } from "zod";
import { mailsById } from "#core/conversations/rows.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { defineOperation, visibleMailbox } from "#core/operations/operation.ts";
import { knowledgeDrafts } from "#features/knowledge/schema.ts";
import { correspondenceOf } from "#features/proposals/exchanges.ts";
import { awaitsSearch } from "#features/proposals/schedule.ts";
import { topicMails } from "#features/proposals/schema.ts";
import { joinSearch } from "#features/proposals/search.ts";
import { oneEach } from "#features/topics/masking.ts";
import { LOCALES } from "#platform/base/languages.ts";
import type { Store } from "#platform/db/store.ts";
import { generalAnswersIn } from "./general-answers.ts";
import { offerAnswers } from "./offer.ts";
import { offeredAnswers } from "./schema.ts";
import { voiceOf } from "./voice.ts";

const MOST_READ_FOR_VOICE = 400;

export const proposeFromSent = defineOperation({
  title: "Knowledge proposed from sent mail",
  summary:
    "Saves the general answers in a mailbox's imported history as knowledge drafts, and returns a style note in `language` and a signature, which it does not store. It calls no model.",
  scope: "design",
  route: "POST /mailboxes/:mailboxId/sent-proposals",
  input: z.object({ mailboxId: z.string(), language: z.enum(LOCALES).default("en") }),
  audit: ({ mailboxId }) => ({ mailboxId }),
  async run({ mailboxId, language }, call) {
    const { store } = call;
    const { usable, topics, strays } = await historyOf(store, await visibleMailbox(call, mailboxId));
    const counts = await offerAnswers(store, mailboxId, await generalAnswersIn(topics, strays));
    const newest = oneEach(usable).slice(0, MOST_READ_FOR_VOICE);
    const replies = await mailsById(
      store,
      newest.map(({ replyId }) => replyId),
    );
    const sent = newest.flatMap(({ mail, replyId }) => {
      const reply = replies.get(replyId)?.mail.newText;
      return reply ? { mail, reply } : [];
    });
    return { ...counts, ...voiceOf(sent, language) };
  },
});

export const getSentProposals = defineOperation({
  summary: "Counts the answers proposed from a mailbox's sent mail, and returns the style note and signature in use.",
  scope: "read",
  route: "GET /mailboxes/:mailboxId/sent-proposals",
  input: z.object({ mailboxId: z.string() }),
  async run({ mailboxId }, call) {
    const { style = "", signature } = (await visibleMailbox(call, mailboxId)).settings;
    const offered = await call.store.db
      .select({ draftId: knowledgeDrafts.id })
      .from(offeredAnswers)
      .leftJoin(knowledgeDrafts, eq(knowledgeDrafts.id, offeredAnswers.draftId))
      .where(eq(offeredAnswers.mailboxId, mailboxId));
    return { offered: offered.length, waiting: offered.filter(({ draftId }) => draftId).length, style, signature };
  },
});

/** The imported exchanges by topic, without those that are held back for the audition. */
async function historyOf(store: Store, mailbox: Mailbox) {
  // Only the search for topics decides what is held back.
  if (await awaitsSearch(store, [mailbox.id])) await joinSearch(store, mailbox);
  const filed = await store.db.select().from(topicMails).where(eq(topicMails.mailboxId, mailbox.id));
  const placeOf = new Map(filed.map((row) => [row.messageId, row]));
  const { exchanges } = await correspondenceOf(store, mailbox);
  const usable = exchanges.filter(({ history, messageId }) => history && !placeOf.get(messageId)?.heldBack);
  const groups = Map.groupBy(usable, ({ messageId }) => placeOf.get(messageId)?.proposalId ?? null);
  return { usable, topics: [...groups].flatMap(([id, own]) => (id ? [own] : [])), strays: groups.get(null) ?? [] };
}
