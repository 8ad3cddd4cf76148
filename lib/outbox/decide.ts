import { and, eq, inArray, sql } from "drizzle-orm";
import { type Problem, SortroomError } from "../base/errors.ts";
import { SECOND } from "../base/time.ts";
import { placeConversations } from "../db/places.ts";
import { draftById } from "../db/rows.ts";
import { type Draft, type DraftStatus, draftRevisions, drafts } from "../db/schema/drafts.ts";
import type { Author } from "../db/schema/system.ts";
import type { Store } from "../db/store.ts";
import { draftSettled } from "./jobs.ts";
import { wakeSenders } from "./wake.ts";

/** How long a person has to take back an approval made in the inbox. */
export const UNDO_MS = 5 * SECOND;

/** The draft and the revision that the caller saw. */
export interface Seen {
  id: string;
  revision: number;
}

export type Edit = Partial<Pick<Draft, "text" | "subject" | "cc" | "attachments">>;

export function approveDraft(store: Store, seen: Seen, by: Author, delay: number): Promise<Draft> {
  return decide(store, seen, ["pending"], (draft) => approval(draft, by, delay));
}

/** Sends again what failed, or what a person has found never arrived. */
export function retryDraft(store: Store, seen: Seen, by: Author, delay: number): Promise<Draft> {
  return decide(store, seen, ["failed", "unknown"], (draft) => approval(draft, by, delay));
}

export function undoApproval(store: Store, seen: Seen): Promise<Draft> {
  return decide(store, seen, ["approved"], () => UNDECIDED);
}

export function rejectDraft(store: Store, seen: Seen, by: Author): Promise<Draft> {
  return decide(store, seen, ["pending", "failed", "unknown"], async ({ id }) => {
    // It teaches nothing until it can no longer be undone.
    await draftSettled.enqueue(store, { draftId: id }, Date.now() + UNDO_MS);
    return { status: "rejected", decidedBy: by };
  });
}

export function restoreDraft(store: Store, seen: Seen): Promise<Draft> {
  return decide(store, seen, ["rejected"], () => UNDECIDED);
}

/** Makes a new revision, which needs its own approval. */
export function reviseDraft(store: Store, seen: Seen, edit: Edit, by: Author): Promise<Draft> {
  return decide(store, seen, ["pending", "failed"], async (draft) => {
    const { text = draft.text, subject = draft.subject, cc = draft.cc, attachments = draft.attachments } = edit;
    const content = { text, subject, cc, attachments };
    if (
      JSON.stringify(Object.values(content)) ===
      JSON.stringify([draft.text, draft.subject, draft.cc, draft.attachments])
    )
      return { status: draft.status };
    await store.insertAll(draftRevisions, [{ ...draft, draftId: draft.id }]);
    const origins = [...new Set([...draft.origins, originOf(by)])];
    return { ...UNDECIDED, ...content, revision: draft.revision + 1, origins, author: by };
  });
}

/** Only a signed-in person's typing counts as a person's; any program's text may be a model's. */
export function originOf(author: Author): "person" | "model" {
  return author.kind === "person" ? "person" : "model";
}

/**
 * Withdraws what has not left yet, and says whether there was any. An unknown send stays. One that is under way only
 * gets the reason, which keeps it from being tried again.
 */
export async function staleDrafts(
  store: Store,
  conversationId: string,
  problem: Problem,
  options: { repliesOnly?: boolean } = {},
): Promise<boolean> {
  const withdrawn = await store.db
    .update(drafts)
    .set({ status: sql`case when ${drafts.status} = 'sending' then 'sending' else 'stale' end`, problem })
    .where(
      and(
        eq(drafts.conversationId, conversationId),
        inArray(drafts.status, ["pending", "approved", "sending", "failed"]),
        options.repliesOnly ? eq(drafts.kind, "reply") : undefined,
      ),
    )
    .returning({ id: drafts.id });
  return withdrawn.length > 0;
}

const UNDECIDED = {
  status: "pending",
  automatic: false,
  approvedRevision: null,
  decidedBy: null,
  sendAt: null,
} as const;

function approval(draft: Draft, by: Author, delay: number): Partial<Draft> {
  if (draft.kind === "reply" && draft.text.trim() === "" && draft.attachments.length === 0) {
    throw new SortroomError("invalid", {
      code: "empty-reply",
      message: "The reply is empty.",
      remedy: "Write it, or close the mail with no reply.",
    });
  }
  return {
    status: "approved",
    automatic: false,
    approvedRevision: draft.revision,
    decidedBy: by,
    sendAt: Date.now() + delay,
    sentAt: null,
    attempts: 0,
    problem: null,
  };
}

/** Changes a draft only if it is still as the caller saw it. */
export function decide(
  store: Store,
  seen: Seen,
  from: DraftStatus[],
  change: (draft: Draft) => Partial<Draft> | Promise<Partial<Draft>>,
): Promise<Draft> {
  return store.transaction(async () => {
    const { mailboxId } = await draftById(store, seen.id);
    return store.transaction(async () => {
      const draft = await draftById(store, seen.id);
      if (!from.includes(draft.status)) throw alreadyDecided(draft);
      if (draft.revision !== seen.revision) throw changedMeanwhile(draft);
      const changes = await change(draft);
      await store.db.update(drafts).set(changes).where(eq(drafts.id, draft.id));
      const changed = { ...draft, ...changes };
      if (changed.status === "approved") await wakeSenders(store, [changed]);
      await placeConversations(store, mailboxId, [draft.conversationId]);
      return changed;
    }, mailboxId);
  });
}

function alreadyDecided({ status, decidedBy }: Draft): SortroomError {
  return new SortroomError("conflict", {
    code: "draft-decided",
    message: `This draft is already ${status}.`,
    remedy: "Open the conversation to see where it stands.",
    values: { status, by: decidedBy?.name ?? "" },
  });
}

function changedMeanwhile({ revision, author }: Draft): SortroomError {
  return new SortroomError("conflict", {
    code: "draft-changed",
    message: `${author.name} changed this draft; it is now at revision ${revision}.`,
    remedy: "Read the new text before you decide.",
    values: { revision, by: author.name },
  });
}
