import { eq, sql } from "drizzle-orm";
import { applyEvent } from "#core/conversations/apply.ts";
import { conversationsById, runsById } from "#core/conversations/rows.ts";
import { forgetRuleAddress } from "#core/conversations/sender-rules.ts";
import { draftRevisions, drafts } from "#core/outbox/schema.ts";
import { endRun } from "#core/runs/moves.ts";
import { withdrawAnswers } from "#features/sent/offer.ts";
import { lookupRows, lookupTables } from "#features/tables/schema.ts";
import type { Problem } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { eraseConversations, eraseMessages } from "../forget.ts";
import { dropUnusedFiles } from "../retention.ts";
import { type Holdings, ownDrafts } from "./holdings.ts";
import { redactRows, redactSources } from "./redact.ts";
import { isSetUp, type Remainder, refreshedAmong, setUpNaming } from "./remains.ts";
import { conversationOf, findTraces, idsIn } from "./traces.ts";

export interface Removal {
  /** Other people's conversations, which stay without the address. */
  changed: string[];
  remains: Remainder[];
}

const RECIPIENT_ERASED: Problem = {
  code: "recipient-erased",
  message: "This was to be forwarded to an address that has since been erased, so it was not sent.",
  remedy: "Answer it yourself, or pass it on to somebody else.",
};

/** Deletes what is the person's own, and takes their address out of the rest. Call it under every mailbox's lock. */
export async function removeHoldings(store: Store, holdings: Holdings): Promise<Removal> {
  const { person, traces, conversationIds, messageIds, draftIds, spared } = holdings;
  const uploads = await uploadsOf(store, holdings);
  // While some of their mail stays, the rule must name them to keep it from models.
  const ruled = spared.size === 0 && (await forgetRuleAddress(store, person.address));
  await handOverUnsent(store, draftIds);
  await store.db.delete(drafts).where(among(drafts.id, draftIds));
  await withdrawAnswers(
    store,
    holdings.mails.map(({ id }) => id),
  );
  await eraseMessages(store, messageIds);
  await eraseConversations(store, conversationIds);
  await dropUnusedFiles(store, uploads);

  const left = (await findTraces(store, person, [...new Set(traces.map(({ table }) => table))])).filter(
    (trace) => trace.table !== "sender_rules" && !spared.has(conversationOf(trace) ?? ""),
  );
  await redactRows(
    store,
    person,
    left.filter((trace) => !isSetUp(trace)),
  );
  const batches = idsIn(left, "lookup_rows", "batch");
  await countRowsAgain(store, batches);
  const others = await conversationsById(
    store,
    traces.flatMap((trace) => conversationOf(trace) ?? []),
  );
  await applyEvent(store, [...others.values()], { type: "draft-changed" });

  const changed = [...others.keys()];
  const remains = [
    ...(await redactSources(store, person, changed)),
    ...(await setUpNaming(store, left)),
    ...(await refreshedAmong(store, batches)),
  ];
  return { changed, remains: ruled ? [...remains, { kind: "rule", names: [] }] : remains };
}

/** The ids of the files attached to any revision of a draft for them. */
export async function uploadsOf(store: Store, holdings: Holdings): Promise<string[]> {
  const theirs = await store.db
    .select({ id: drafts.id, ids: drafts.attachments })
    .from(drafts)
    .where(ownDrafts(holdings));
  const revisions = await store.db
    .select({ ids: draftRevisions.attachments })
    .from(draftRevisions)
    .where(among(draftRevisions.draftId, theirs));
  return [...theirs, ...revisions].flatMap(({ ids }) => ids);
}

/** The mail that was waiting to be forwarded to them is another customer's, and must not go out of sight. */
async function handOverUnsent(store: Store, draftIds: string[]) {
  const unsent = (await store.db.select().from(drafts).where(among(drafts.id, draftIds))).filter(
    ({ status }) => status !== "sent" && status !== "stale" && status !== "rejected",
  );
  for (const run of (
    await runsById(
      store,
      unsent.flatMap(({ runId }) => runId ?? []),
    )
  ).values())
    await endRun(store, run);
  await applyEvent(store, unsent, { type: "handed-over", reason: RECIPIENT_ERASED });
}

async function countRowsAgain(store: Store, batches: string[]) {
  for (const batch of new Set(batches)) {
    const owned = sql`(select count(distinct position) from ${lookupRows} where ${lookupRows.batch} = ${batch})`;
    await store.db
      .update(lookupTables)
      .set({ rowCount: sql`${owned} + ${lookupTables.unownedRows}` })
      .where(eq(lookupTables.batch, batch));
  }
}
