import { eq } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { draftById, mailboxById } from "#core/conversations/rows.ts";
import { undoably, undoLatest } from "#core/conversations/undo.ts";
import { requireAnswerable } from "#core/runs/requests.ts";
import { conflict, invalid, type SortroomError } from "#platform/base/errors.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { draftSettled } from "./jobs.ts";
import { type Draft, type DraftStatus, drafts } from "./schema.ts";
import { requireFilled } from "./unfilled.ts";
import { wakeSenders } from "./wake.ts";

/** How long a person has to take back an approval made in the inbox. */
export const UNDO_MS = 5 * SECOND;

/** The draft and the revision that the caller saw. */
export interface Seen {
  id: string;
  revision: number;
}

/** `settles` holds the places of the open requests that the text answers after all. They are settled once it has gone. */
type Approved = Seen & { settles?: number[] };

export function approveDraft(store: Store, seen: Approved, by: Author, delay: number): Promise<Draft> {
  return approve(store, seen, ["pending"], by, delay);
}

/** Sends again what failed, or what a person has found never arrived. */
export function retryDraft(store: Store, seen: Approved, by: Author, delay: number): Promise<Draft> {
  return approve(store, seen, ["failed", "unknown"], by, delay);
}

async function approve(store: Store, seen: Approved, from: DraftStatus[], by: Author, delay: number) {
  const target = await draftById(store, seen.id);
  return undoably(store, target, by, () =>
    decide(store, seen, from, async (draft) => {
      await requireAnswerable(store, draft, seen.settles ?? []);
      await requireFilled(store, draft);
      // The mailbox's signature could change while the mail waits to leave.
      const signature = draft.signature ?? (await mailboxById(store, draft.mailboxId)).settings.signature;
      return { ...approval(draft, by, delay), signature, notes: { ...draft.notes, settles: seen.settles } };
    }),
  );
}

/** A fresh approval is undone exactly. An older one, or a flow's own, leaves the draft waiting for a person. */
export function undoApproval(store: Store, seen: Seen): Promise<Draft> {
  return decide(store, seen, ["approved"], async (draft) => {
    if (!draft.decidedBy) return UNDECIDED;
    if (await undoLatest(store, draft, draft.decidedBy, draft.id)) return draftById(store, draft.id);
    // Whoever takes back their own words had not finished them after all.
    if (!isWriter(draft, draft.decidedBy)) return UNDECIDED;
    return { ...UNDECIDED, unfinished: draft.origins[0] === "person" ? "new" : "pending" };
  });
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

/** Refuses a draft that is still being written, except to its `writer`. */
export function requireFinished(draft: Draft, writer?: Author): void {
  if (draft.status !== "pending" || !draft.unfinished || (writer && isWriter(draft, writer))) return;
  throw conflict(
    "draft-unfinished",
    `${draft.author.name} has not finished this reply.`,
    "Wait until it is ready, or take it over in the inbox.",
    { values: { by: draft.author.name } },
  );
}

export function isWriter({ author }: Draft, { kind, id }: Author): boolean {
  return kind === "person" && author.kind === "person" && author.id === id;
}

export const UNDECIDED = {
  status: "pending",
  automatic: false,
  approvedRevision: null,
  decidedBy: null,
  sendAt: null,
} as const;

function approval(draft: Draft, by: Author, delay: number): Partial<Draft> {
  requireFinished(draft, by);
  if (draft.kind === "reply" && draft.text.trim() === "" && draft.attachments.length === 0) {
    throw invalid("empty-reply", "The reply is empty.", "Write it, or close the mail with no reply.");
  }
  return {
    status: "approved",
    automatic: false,
    approvedRevision: draft.revision,
    decidedBy: by,
    sendAt: Date.now() + delay,
    sentAt: null,
    attempts: 0,
    unfinished: null,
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
      requireAsSeen(draft, seen, from);
      const changes = await change(draft);
      await store.db.update(drafts).set(changes).where(eq(drafts.id, draft.id));
      const changed = { ...draft, ...changes };
      if (changed.status === "approved") await wakeSenders(store, [changed]);
      await applyEvent(store, draft, { type: changed.status === "approved" ? "decided" : "draft-changed" });
      return changed;
    }, mailboxId);
  });
}

export function requireAsSeen(draft: Draft, seen: Seen, statuses: DraftStatus[]): void {
  if (!statuses.includes(draft.status)) throw alreadyDecided(draft);
  if (draft.revision !== seen.revision) throw changedMeanwhile(draft);
}

function alreadyDecided({ status, decidedBy }: Draft): SortroomError {
  return conflict(
    "draft-decided",
    `This draft is already ${status}.`,
    "Open the conversation to see where it stands.",
    { values: { status, by: decidedBy?.name ?? "" } },
  );
}

function changedMeanwhile({ revision, author }: Draft): SortroomError {
  return conflict(
    "draft-changed",
    `${author.name} changed this draft; it is now at revision ${revision}.`,
    "Read the new text before you decide.",
    { values: { revision, by: author.name } },
  );
}
