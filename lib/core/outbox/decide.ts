import { isDeepStrictEqual } from "node:util";
import { and, eq, inArray, isNotNull, ne, or, sql } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { draftById, mailboxById } from "#core/conversations/rows.ts";
import { undoably, undoLatest } from "#core/conversations/undo.ts";
import { requireAnswerable } from "#core/runs/requests.ts";
import { ifFormatted, plainTextOf } from "#engine/mail/formatted.ts";
import type { Origin } from "#engine/steps/step.ts";
import { type Problem, SortroomError } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { draftSettled } from "./jobs.ts";
import { notesOnProgramText } from "./program-notes.ts";
import { type Draft, type DraftStatus, draftRevisions, drafts } from "./schema.ts";
import { requireFilled } from "./unfilled.ts";
import { wakeSenders } from "./wake.ts";

/** How long a person has to take back an approval made in the inbox. */
export const UNDO_MS = 5 * SECOND;

/** The draft and the revision that the caller saw. */
export interface Seen {
  id: string;
  revision: number;
}

const CONTENT = ["to", "cc", "bcc", "subject", "text", "formatted", "signature", "attachments"] as const;
type Content = Pick<Draft, (typeof CONTENT)[number]>;

/** `formatted` sets the text too, and another `text` alone makes the draft plain. */
export type Edit = Partial<Content> & {
  /** Where words that its author put in came from, such as a snippet's values. An origin is never taken away. */
  origins?: Origin[];
  /** Its author is still writing. */
  unfinished?: boolean;
};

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

/** Makes a new revision, which needs its own approval. A person takes over an unfinished draft by writing on in it. */
export function reviseDraft(store: Store, seen: Seen, edit: Edit, by: Author): Promise<Draft> {
  return decide(store, seen, ["pending", "failed"], async (draft) => {
    const writing = edit.unfinished === true && by.kind === "person";
    if (!writing) requireFinished(draft, by);
    const content = edited(draft, edit);
    const reworded = content.text !== draft.text || content.subject !== draft.subject;
    const changed = CONTENT.some((part) => !isDeepStrictEqual(content[part], draft[part]));
    const changesHands = draft.unfinished !== null && !(writing && isWriter(draft, by));
    if (!changed && !changesHands) return { status: draft.status };

    await store.insertAll(draftRevisions, [{ ...draft, draftId: draft.id }]);
    // Until its first mail has left, a conversation that we begin is with whomever that mail names.
    const begins = draft.answers === "";
    if (begins) await applyEvent(store, draft, { type: "mail-begun", ...headingOf(content) });
    const helped: Origin[] = reworded && draft.notes.helped ? ["model"] : [];
    return {
      ...UNDECIDED,
      ...content,
      ...(begins && { address: content.to }),
      revision: draft.revision + 1,
      origins: [...new Set([...draft.origins, originOf(by), ...helped, ...(edit.origins ?? [])])],
      author: by,
      unfinished: writing ? (draft.unfinished ?? (draft.status === "failed" ? "failed" : "pending")) : null,
      notes: reworded && by.kind !== "person" ? notesOnProgramText(content, by, draft) : draft.notes,
    };
  });
}

export function edited(before: Content, edit: Edit): Content {
  const content = Object.fromEntries(
    CONTENT.map((part) => [part, edit[part] === undefined ? before[part] : edit[part]]),
  );
  const { text, formatted } = content as Content;
  const wording = edit.formatted
    ? { text: plainTextOf(edit.formatted), formatted: ifFormatted(edit.formatted) }
    : { formatted: text === before.text ? formatted : null };
  return { ...(content as Content), ...wording };
}

/** How the inbox lists a conversation that this mail begins. */
export function headingOf({ to, subject, text }: Pick<Draft, "to" | "subject" | "text">) {
  return { address: to, subject, snippet: clip(oneLine(text.slice(0, 300)), 160) };
}

/** Refuses a draft that is still being written, except to its `writer`. */
export function requireFinished(draft: Draft, writer?: Author): void {
  if (draft.status !== "pending" || !draft.unfinished || (writer && isWriter(draft, writer))) return;
  throw new SortroomError("conflict", {
    code: "draft-unfinished",
    message: `${draft.author.name} has not finished this reply.`,
    remedy: "Wait until it is ready, or take it over in the inbox.",
    values: { by: draft.author.name },
  });
}

function isWriter({ author }: Draft, { kind, id }: Author): boolean {
  return kind === "person" && author.kind === "person" && author.id === id;
}

/** Only a signed-in person's typing counts as a person's; any program's text may be a model's. */
export function originOf(author: Author): "person" | "model" {
  return author.kind === "person" ? "person" : "model";
}

/**
 * Withdraws what has not left yet, and says whether there was any. An unknown send stays. One that is under way only
 * gets the reason, which keeps it from being tried again. A person's own forward stays, as it answers nothing here.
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
        options.repliesOnly ? eq(drafts.kind, "reply") : or(ne(drafts.kind, "forward"), isNotNull(drafts.step)),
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
  requireFinished(draft, by);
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
