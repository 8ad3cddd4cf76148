import { and, eq, inArray } from "drizzle-orm";
import { messageSource, messages, unindexedMessages } from "#core/conversations/schema.ts";
import { unindex } from "#core/mailboxes/remove.ts";
import { holdDrafts } from "#core/outbox/claim.ts";
import { drafts } from "#core/outbox/schema.ts";
import type { Mentions } from "#engine/mail/mentions.ts";
import { redactSource } from "#engine/mail/redact-source.ts";
import type { Problem } from "#platform/base/errors.ts";
import { deleteRow, keysOf, parsed, updateRow } from "#platform/db/any-table.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import type { Remainder } from "./remains.ts";
import { idsIn, type Trace } from "./traces.ts";

const TEXT_CHANGED: Problem = {
  code: "hold-erased",
  message: "This named an address that has since been erased, so its text has changed.",
  remedy: "Read it again, then approve or edit it.",
};

/** Takes the address out of rows that are other people's, and deletes those that are filed under it. */
export async function redactRows(store: Store, person: Mentions, traces: Trace[]): Promise<void> {
  await reviseUnsent(store, person, idsIn(traces, "drafts"));
  for (const { table, row } of traces) {
    const changes = Object.entries(row).flatMap(([column, stored]) => {
      const value = parsed(stored);
      if (!person.areIn(value)) return [];
      const left = person.removedFrom(
        ["cc", "bcc"].includes(column) && Array.isArray(value) ? value.filter((one) => !person.is(one)) : value,
      );
      return [[column, value === stored ? left : JSON.stringify(left)] as const];
    });
    if (isFiledUnder(person, { table, row }) || changes.some(([column]) => keysOf(table).includes(column)))
      await deleteRow(store, table, row);
    else if (changes.length > 0) await updateRow(store, table, row, Object.fromEntries(changes));
  }
  const mails = idsIn(traces, "messages").map((id) => ({ id }));
  await unindex(store, mails);
  for (const mail of mails) await store.db.insert(unindexedMessages).values(mail).onConflictDoNothing();
}

/** A forward is stored under its first recipient, but may be another's too. */
export function isFiledUnder(person: Mentions, { table, row }: Trace): boolean {
  return table !== "messages" && person.is(row.address);
}

/** A new revision keeps a sender that has already read the draft from claiming it. One recipient fewer needs no new approval. */
async function reviseUnsent(store: Store, person: Mentions, ids: string[]) {
  const unsent = and(among(drafts.id, ids), inArray(drafts.status, ["pending", "approved"]));
  for (const draft of await store.db.select().from(drafts).where(unsent)) {
    const reworded = person.areIn([draft.to, draft.subject, draft.text, draft.formatted, draft.signature]);
    if (!reworded && !person.areIn([draft.cc, draft.bcc])) continue;
    const revision = draft.revision + 1;
    await store.db
      .update(drafts)
      .set({ revision, approvedRevision: draft.approvedRevision && revision })
      .where(eq(drafts.id, draft.id));
    if (reworded) await holdDrafts(store, draft.mailboxId, new Map([[draft.id, TEXT_CHANGED]]));
  }
}

/** Rewrites the source of every mail in these conversations, since an encoding can hide a quoted address from the search. */
export async function redactSources(store: Store, person: Mentions, conversationIds: string[]): Promise<Remainder[]> {
  const remains: Remainder[] = [];
  for (const { id } of await store.db
    .select({ id: messages.id })
    .from(messages)
    .where(among(messages.conversationId, conversationIds))) {
    const [mail] = await store.db
      .select({ subject: messages.subject, source: messageSource })
      .from(messages)
      .where(eq(messages.id, id));
    if (!mail?.source) continue;
    const redacted = await redactSource(mail.source, person);
    if (!redacted.source.equals(mail.source)) await updateRow(store, "messages", { id }, { source: redacted.source });
    if (redacted.remains) remains.push({ kind: "attachments", names: [mail.subject] });
  }
  return remains;
}
