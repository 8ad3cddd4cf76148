import { and, eq, gte, isNotNull, or } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { IS_REAL } from "#core/mailboxes/real-mailboxes.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { isUnderWay } from "#features/history/progress.ts";
import { historyImports } from "#features/history/schema.ts";
import { firstIdAt } from "#platform/base/id.ts";
import { DAY, MINUTE, SECOND } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import { perWorker, type Store } from "#platform/db/store.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { proposalSearches } from "./schema.ts";
import { joinSearch } from "./search.ts";

/** The mailboxes whose history was grouped while no encoder was there, as when it was still downloading. */
const byWordsAlone = perWorker(() => new Set<string>());

/** Searches the mailboxes that are due, at least one, for about a second. Returns whether none is left. */
export async function searchDueMailboxes(store: Store): Promise<boolean> {
  const began = Date.now();
  const hasEncoder = (await encoderOf(store)) !== undefined;
  const all = await store.db
    .select({
      mailbox: mailboxes,
      last: proposalSearches,
      importing: historyImports.status,
      importedAt: historyImports.updatedAt,
    })
    .from(mailboxes)
    .leftJoin(proposalSearches, eq(proposalSearches.mailboxId, mailboxes.id))
    .leftJoin(historyImports, eq(historyImports.mailboxId, mailboxes.id))
    // The sample mailbox has topics once its history has been imported.
    .where(or(IS_REAL, isNotNull(historyImports.id)));
  let looked = 0;
  for (const { mailbox, last, importing, importedAt } of all.sort((a, b) => (a.last?.at ?? 0) - (b.last?.at ?? 0))) {
    const since = last?.at ?? 0;
    const imported =
      (importing === "done" && (importedAt ?? 0) > since) || (hasEncoder && byWordsAlone(store).has(mailbox.id));
    if (!imported && (last?.nextAt ?? mailbox.createdAt + MINUTE) > began) continue;
    if (looked++ > 0 && Date.now() - began > SECOND) return false;
    if (imported) byWordsAlone(store)[hasEncoder ? "delete" : "add"](mailbox.id);
    // Once a day it looks anyway, since mail may have been erased.
    if (imported || since < began - DAY || (await hasNewMail(store, mailbox.id, since)))
      await joinSearch(store, mailbox);
    else
      await store.db
        .update(proposalSearches)
        .set({ nextAt: began + MINUTE })
        .where(eq(proposalSearches.mailboxId, mailbox.id));
  }
  return true;
}

/** Whether history is coming in, or has come and is not yet searched. */
export async function awaitsSearch(store: Store, mailboxIds: string[]): Promise<boolean> {
  const imports = await store.db
    .select({ status: historyImports.status, updatedAt: historyImports.updatedAt, searchedAt: proposalSearches.at })
    .from(historyImports)
    .leftJoin(proposalSearches, eq(proposalSearches.mailboxId, historyImports.mailboxId))
    .where(among(historyImports.mailboxId, mailboxIds));
  return imports.some(
    ({ status, updatedAt, searchedAt }) =>
      isUnderWay({ status, updatedAt }) || (status === "done" && updatedAt > (searchedAt ?? 0)),
  );
}

async function hasNewMail(store: Store, mailboxId: string, since: number): Promise<boolean> {
  const isNew = and(gte(messages.id, firstIdAt(since)), eq(messages.mailboxId, mailboxId));
  return (await store.db.select({ id: messages.id }).from(messages).where(isNew).limit(1)).length > 0;
}
