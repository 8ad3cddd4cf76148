import { and, eq } from "drizzle-orm";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { storedFacts } from "#core/runs/run-input.ts";
import { colleagueForward } from "#engine/flow/holds.ts";
import type { Mail } from "#engine/mail/mail.ts";
import type { Problem } from "#platform/base/errors.ts";
import type { Store } from "#platform/db/store.ts";
import type { Filed } from "./filing.ts";
import { mailboxById, mailsById } from "./rows.ts";
import type { Conversation } from "./schema.ts";

/** Why no flow should run on a mail: it could answer the wrong person, or answer twice. */
export async function whyForPeople(
  store: Store,
  mailbox: Mailbox,
  { conversation, isNew, latest, maybeCopy }: Omit<Filed, "latest"> & { latest?: { mail: Mail } },
): Promise<Problem | undefined> {
  const { id, address, kind, linkedTo, runId } = conversation;
  // Automated mail gets no draft anyway, and its rules and labels should run.
  if (!runId && kind !== "automated") {
    const weBegan =
      !isNew && (await store.db.$count(drafts, and(eq(drafts.conversationId, id), eq(drafts.answers, ""))));
    if (weBegan) return ANSWER_TO_US;
    if (linkedTo) return JOINED_THREAD;
  }
  if (maybeCopy) return MAYBE_COPY;
  if (!latest?.mail.forwardedFrom) return undefined;
  return colleagueForward(latest.mail, address, await storedFacts(store, mailbox));
}

/** The same for mail that is stored already: the ids of those among these conversations that no flow may take up. */
export async function barredFromFlows(store: Store, all: Conversation[]): Promise<Set<string>> {
  const kept = new Set<string>();
  const mails = await mailsById(
    store,
    all.flatMap(({ unanswered }) => unanswered.slice(-1)),
  );
  for (const [mailboxId, theirs] of Map.groupBy(all, (one) => one.mailboxId)) {
    const mailbox = await mailboxById(store, mailboxId);
    for (const conversation of theirs) {
      const latest = mails.get(conversation.unanswered.at(-1) ?? "");
      const maybeCopy = conversation.handOver?.code === MAYBE_COPY.code;
      if (await whyForPeople(store, mailbox, { conversation, isNew: false, latest, maybeCopy }))
        kept.add(conversation.id);
    }
  }
  return kept;
}

const JOINED_THREAD: Problem = {
  code: "joined-thread",
  message: "This continues a conversation with somebody else.",
  remedy: "Read the two together, then write the reply yourself or close it.",
};
const ANSWER_TO_US: Problem = {
  code: "answer-to-our-mail",
  message: "This answers a mail that you began, so no flow ran on it.",
  remedy: "Write the reply yourself, or close it.",
};
const MAYBE_COPY: Problem = {
  code: "maybe-a-copy",
  message: "Nearly the same mail has come before, here or in another of your mailboxes.",
  remedy: "Close it if it asks nothing new, or write the reply yourself.",
};
