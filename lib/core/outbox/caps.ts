import { and, count, eq, gt, ne, sql } from "drizzle-orm";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { pastCap } from "#engine/flow/holds.ts";
import { wholeNumberFrom } from "#platform/base/config.ts";
import type { Problem } from "#platform/base/errors.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import { among, prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type Draft, drafts } from "./schema.ts";

export const hourlyCap = ({ config }: Store, { autoSendsPerHour }: Mailbox["settings"]) =>
  wholeNumberFrom(config.env, "SORTROOM_AUTO_SENDS_PER_HOUR") ?? autoSendsPerHour;

const sentSince = and(
  sql`${drafts.automatic}`,
  ne(drafts.kind, "webhook"),
  gt(drafts.sentAt, sql.placeholder("since")),
);
const sentFrom = prepared((db) =>
  db
    .select({ sent: count() })
    .from(drafts)
    .where(and(eq(drafts.mailboxId, sql.placeholder("mailboxId")), sentSince)),
);
const sentTo = prepared((db) =>
  db
    .select({ address: drafts.address, sent: count() })
    .from(drafts)
    .where(and(among(drafts.address, sql.placeholder("addresses")), sentSince))
    .groupBy(drafts.address),
);

/** Which of the due drafts are past a cap. Counted as they leave, so that a pause cannot save up a burst. */
export async function pastCaps(store: Store, mailbox: Mailbox, due: Draft[]): Promise<Map<string, Problem>> {
  const held = new Map<string, Problem>();
  const automatic = due.filter((draft) => draft.automatic);
  if (automatic.length === 0) return held;
  const perHour = hourlyCap(store, mailbox.settings);
  const perAddress = mailbox.settings.autoSendsPerAddress;
  const addresses = JSON.stringify(automatic.map(({ address }) => address));
  let thisHour = (await sentFrom(store, { mailboxId: mailbox.id, since: Date.now() - HOUR }))[0]?.sent ?? 0;
  const rows = await sentTo(store, { addresses, since: Date.now() - DAY });
  const today = new Map(rows.map(({ address, sent }) => [address, sent]));

  for (const { id, address } of automatic) {
    const toAddress = today.get(address) ?? 0;
    const hold = pastCap({ toAddress, perAddress, thisHour, perHour });
    if (hold) held.set(id, hold);
    else {
      today.set(address, toAddress + 1);
      thisHour++;
    }
  }
  return held;
}
