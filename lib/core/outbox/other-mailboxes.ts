import { and, eq, ne } from "drizzle-orm";
import { mailsById } from "#core/conversations/rows.ts";
import { messages } from "#core/conversations/schema.ts";
import { realMailboxes } from "#core/mailboxes/real-mailboxes.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { isAmong } from "#engine/mail/address.ts";
import type { Problem } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { SECOND } from "#platform/base/time.ts";
import { together } from "#platform/base/together.ts";
import { among, columns } from "#platform/db/query.ts";
import { perStore, type Store } from "#platform/db/store.ts";
import { holdDrafts } from "./claim.ts";
import { recordOutcomes } from "./outcomes.ts";
import type { Draft } from "./schema.ts";
import { warnedDrafts } from "./schema.ts";

// A mailbox may be held by another process, so question and answer travel as notices.
const QUESTION = "mailbox-asked";
const ANSWER = "mailbox-answered";
const PATIENCE = 10 * SECOND;
/** With the back-off between them, long enough for a reconnection or for another process to take the mailbox over. */
const RETRIES = 3;
const MAILS_AT_ONCE = 32;

/** Hundreds of senders may ask at once. */
const sharedList = perStore((store) => together<void, Mailbox[]>(() => realMailboxes(store)));

/** For each of these replies whose mail reached other mailboxes of ours too, by its headers or as a copy: those. */
export async function alsoReached(store: Store, mailboxId: string, due: Draft[]): Promise<Map<Draft, Mailbox[]>> {
  const reached = new Map<Draft, Mailbox[]>();
  const others = (await sharedList(store)()).filter(({ id }) => id !== mailboxId);
  const replies = others.length > 0 ? due.filter(({ kind }) => kind === "reply") : [];
  const ours = others.flatMap(addressesOf);
  for (let at = 0; at < replies.length; at += MAILS_AT_ONCE) {
    const some = replies.slice(at, at + MAILS_AT_ONCE);
    const mails = await mailsById(
      store,
      some.map(({ answers }) => answers),
    );
    const messageIds = [...mails.values()].flatMap(({ mail }) => mail.messageId ?? []);
    const copies = await store.db
      .select(columns(messages, "mailboxId", "messageId", "address"))
      .from(messages)
      .where(
        and(among(messages.messageId, messageIds), eq(messages.direction, "in"), ne(messages.mailboxId, mailboxId)),
      );
    for (const draft of some) {
      const { to = [], cc = [], messageId } = mails.get(draft.answers)?.mail ?? {};
      const named = [...to, ...cc].filter(({ address }) => isAmong(address, ours));
      const held = copies.filter((copy) => copy.messageId === messageId && copy.address === draft.address);
      if (named.length === 0 && held.length === 0) continue;
      const found = others.filter(
        (other) =>
          held.some((copy) => copy.mailboxId === other.id) ||
          named.some(({ address }) => isAmong(address, addressesOf(other))),
      );
      if (found.length > 0) reached.set(draft, found);
    }
  }
  return reached;
}

function addressesOf({ address, settings }: Mailbox): string[] {
  return [address, ...settings.aliases, ...settings.groups];
}

/**
 * Has those mailboxes sync, which withdraws what was answered there. Returns the replies that must not leave, since
 * one could not be asked: they are put off, and in the end held, once.
 */
export async function askOthers(store: Store, mailboxId: string, reached: Map<Draft, Mailbox[]>): Promise<Draft[]> {
  const ids = new Set([...reached.values()].flat().map(({ id }) => id));
  const synced = new Map(await Promise.all([...ids].map(async (id) => [id, await ask(store, id)] as const)));
  const unsure = [...reached].flatMap(([draft, others]) => {
    const silent = others.find(({ id }) => !synced.get(id));
    return silent ? [{ draft, address: silent.address }] : [];
  });
  if (unsure.length === 0) return [];
  return store.transaction(async () => {
    const draftIds = unsure.map(({ draft }) => draft.id);
    const warned = await store.db.select().from(warnedDrafts).where(among(warnedDrafts.draftId, draftIds));
    const stopped = unsure.filter(({ draft }) => !warned.some(({ draftId }) => draftId === draft.id));
    const { held = [], retried = [] } = Object.groupBy(stopped, ({ draft }) =>
      draft.attempts < RETRIES ? "retried" : "held",
    );
    await recordOutcomes(
      store,
      mailboxId,
      retried.map(({ draft, address }) => ({ draft, outcome: { status: "retry", problem: awaited(address) } })),
    );
    await holdDrafts(store, mailboxId, new Map(held.map(({ draft, address }) => [draft.id, unasked(address)])));
    await store.insertAll(
      warnedDrafts,
      held.map(({ draft: { id, conversationId } }) => ({ draftId: id, mailboxId, conversationId })),
    );
    return stopped.map(({ draft }) => draft);
  }, mailboxId);
}

async function ask(store: Store, mailboxId: string): Promise<boolean> {
  const ticket = newId();
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(resolve, PATIENCE, false);
  const unsubscribe = store.subscribe(ANSWER, (key) => key?.startsWith(ticket) && resolve(key.endsWith(" true")));
  try {
    await store.publish(QUESTION, `${mailboxId} ${ticket}`);
    return await promise;
  } finally {
    clearTimeout(timer);
    unsubscribe();
  }
}

/** Syncs this mailbox whenever another asks. Returns how to stop. */
export function answerOthers(store: Store, mailboxId: string, catchUp: () => Promise<unknown>): () => void {
  return store.subscribe(QUESTION, async (key = "") => {
    const [asked, ticket] = key.split(" ");
    if (asked !== mailboxId) return;
    const synced = await catchUp().then(
      () => true,
      () => false,
    );
    // An answer that is lost counts as a no.
    await store.publish(ANSWER, `${ticket} ${synced}`).catch(() => {});
  });
}

function awaited(address: string): Problem {
  return {
    code: "send-awaits-mailbox",
    message: `The same mail reached ${address}, which cannot be asked just now whether it was answered there.`,
    remedy: "Sortroom asks again by itself.",
    values: { address },
  };
}

function unasked(address: string): Problem {
  return {
    code: "hold-other-mailbox",
    message: `The same mail reached ${address}, which is not syncing, so it may have been answered there.`,
    remedy: "Look in that mailbox's Sent folder, then approve or reject this.",
    values: { address },
  };
}
