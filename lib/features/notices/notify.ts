import { eq } from "drizzle-orm";
import { realMailboxes } from "#core/mailboxes/real-mailboxes.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import { deliverNotice } from "./deliver.ts";
import { FINDERS, type Watch } from "./findings.ts";
import { outageOf } from "./outages.ts";
import { type NoticeChannel, noticeChannels } from "./schema.ts";
import { type Notice, wordsIn } from "./wording.ts";

/** The least time between two notices of one kind, and before a failed one is tried again. */
const PAUSE = 15 * MINUTE;

/** Tells each channel what is new since it was last told. */
export async function sendDueNotices(store: Store, now = Date.now()): Promise<void> {
  const channels = await store.db.select().from(noticeChannels);
  if (channels.length === 0) return;
  const all = await realMailboxes(store);
  for (const channel of channels) {
    const watch = { store, channel, now, mailboxes: all.filter(({ id }) => id === (channel.mailboxId ?? id)) };
    const toldOfOutages = channel.events.includes("sync");
    if (toldOfOutages) await noteOutages(watch);
    if (channel.problem && now - (channel.lastTriedAt ?? 0) < PAUSE) continue;
    try {
      if (toldOfOutages) await tellOfRecovery(watch);
      for (const event of channel.events) await tellIfNew(watch, event);
      if (channel.events.includes("overdue")) await tellIfNew(watch, "due-soon");
    } catch (error) {
      if (!isSortroomError(error)) throw error;
      await save(watch, { lastTriedAt: now, problem: error.problem });
    }
  }
}

async function tellIfNew(watch: Watch, event: keyof typeof FINDERS) {
  const { told } = watch.channel;
  const last = told[event] ?? { keys: [], at: 0 };
  if (watch.now - last.at < PAUSE) return;
  const { keys, ...notice } = await FINDERS[event](watch);
  if (keys.some((key) => !last.keys.includes(key))) return tell(watch, event, notice, keys);
  // What has passed is forgotten, so that it is news if it comes back.
  told[event] = { keys, at: last.at };
  if (keys.length < last.keys.length) await save(watch, { told });
}

/** Whether or not its notice gets through, so that an outage that could not be told is at least told afterwards. */
async function noteOutages(watch: Watch) {
  const { told } = watch.channel;
  const { keys = [], at = 0 } = told.recovered ?? {};
  const down = (await FINDERS.sync(watch)).keys.filter((id) => !keys.includes(id));
  if (down.length === 0) return;
  told.recovered = { keys: [...keys, ...down], at };
  await save(watch, { told });
}

async function tellOfRecovery(watch: Watch) {
  const { told } = watch.channel;
  const owed = told.recovered?.keys ?? [];
  const back = watch.mailboxes.filter((one) => owed.includes(one.id) && !one.sendOutage && !outageOf(one, watch.now));
  if (back.length === 0) return;
  const isStillDown = (id: string) => !back.some((one) => one.id === id);
  if (told.sync) told.sync.keys = told.sync.keys.filter(isStillDown);
  const lines = back.map(({ address }) => address);
  await tell(watch, "recovered", { lines, path: "/inbox" }, owed.filter(isStillDown));
}

async function tell(watch: Watch, event: keyof NoticeChannel["told"], notice: Omit<Notice, "title">, keys: string[]) {
  const { store, channel, now } = watch;
  await deliverNotice(store, channel, event, { title: wordsIn(channel.language)[event], ...notice });
  channel.told[event] = { keys, at: now };
  await save(watch, { told: channel.told, lastTriedAt: now, problem: null });
}

async function save({ store, channel }: Watch, changes: Partial<NoticeChannel>) {
  await store.db.update(noticeChannels).set(changes).where(eq(noticeChannels.id, channel.id));
}
