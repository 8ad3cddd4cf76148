import { and, eq } from "drizzle-orm";
import { hashOfAddress } from "#core/conversations/sender-rules.ts";
import { runs } from "#core/runs/schema.ts";
import { addressesIn, mentionsOf } from "#engine/mail/mentions.ts";
import { HOUR, MINUTE } from "#platform/base/time.ts";
import { parsed } from "#platform/db/any-table.ts";
import { among } from "#platform/db/query.ts";
import type { Erasure } from "#platform/db/schema.ts";
import { scrub } from "#platform/db/search.ts";
import type { Store } from "#platform/db/store.ts";
import { defineJob } from "#platform/jobs/jobs.ts";
import { eraseConversations } from "../forget.ts";
import type { Holdings } from "./holdings.ts";
import { redactRows } from "./redact.ts";
import { conversationOf, rowsIn, rowsOfConversations } from "./traces.ts";

interface Sweep {
  addressHash: string;
  mailboxId: string;
  conversationId: string;
}

export const sweepJob = defineJob<Sweep>("sweep-erased");

/** A step that is waiting for a model has the mail in memory, and stores what it learns when the answer comes. */
export async function sweepLater(store: Store, { addressHash, at }: Erasure, { traces }: Holdings): Promise<void> {
  const concerned = traces.flatMap((trace) => conversationOf(trace) ?? []);
  const working = await store.db
    .select({ mailboxId: runs.mailboxId, conversationId: runs.conversationId })
    .from(runs)
    .where(and(among(runs.conversationId, concerned), eq(runs.status, "working")));
  await sweepJob.enqueueAll(
    store,
    working.flatMap((run) => [MINUTE, HOUR].map((delay) => ({ payload: { addressHash, ...run }, dueAt: at + delay }))),
  );
}

export async function sweep(store: Store, { addressHash, mailboxId, conversationId }: Sweep): Promise<void> {
  await store.transaction(async () => {
    const all = await rowsOfConversations(store, [conversationId]);
    if (rowsIn(all, "conversations").length === 0) return eraseConversations(store, [conversationId]);
    const rows = all.filter(({ table }) => table !== "conversations" && table !== "messages");
    const named = addressesIn(rows.flatMap(({ row }) => Object.values(row).map(parsed)));
    const address = named.find((one) => hashOfAddress(one) === addressHash);
    if (address) await redactRows(store, mentionsOf(address), rows);
  }, mailboxId);
  await scrub(store);
}
