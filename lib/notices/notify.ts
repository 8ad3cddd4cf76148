import { eq, ne } from "drizzle-orm";
import { isSortroomError } from "../base/errors.ts";
import { MINUTE } from "../base/time.ts";
import { mailboxes } from "../db/schema/mailboxes.ts";
import { noticeChannels } from "../db/schema/notices.ts";
import type { Store } from "../db/store.ts";
import { deliverNotice } from "./deliver.ts";
import { FINDERS, type Watch } from "./findings.ts";
import { WORDING } from "./wording.ts";

/** The least time between two notices of one kind, and before a failed one is tried again. */
const PAUSE = 15 * MINUTE;

/** Tells each channel what is new since it was last told. */
export async function sendDueNotices(store: Store, now = Date.now()): Promise<void> {
  const channels = await store.db.select().from(noticeChannels);
  if (channels.length === 0) return;
  const all = await store.db.select().from(mailboxes).where(ne(mailboxes.source, "sample")).orderBy(mailboxes.id);
  for (const channel of channels) {
    if (channel.problem && now - (channel.lastTriedAt ?? 0) < PAUSE) continue;
    await notify({ store, channel, now, mailboxes: all.filter(({ id }) => id === (channel.mailboxId ?? id)) });
  }
}

async function notify(watch: Watch) {
  const { store, channel, now } = watch;
  const { told } = channel;
  const save = (changes: Partial<typeof channel>) =>
    store.db.update(noticeChannels).set(changes).where(eq(noticeChannels.id, channel.id));
  for (const event of channel.events) {
    const last = told[event] ?? { keys: [], at: 0 };
    if (now - last.at < PAUSE) continue;
    const { keys, ...notice } = await FINDERS[event](watch);
    if (keys.every((key) => last.keys.includes(key))) {
      // What has passed is forgotten, so that it is news if it comes back.
      told[event] = { keys, at: last.at };
      if (keys.length < last.keys.length) await save({ told });
      continue;
    }
    try {
      await deliverNotice(store, channel, event, { title: WORDING[channel.language][event], ...notice });
    } catch (error) {
      if (!isSortroomError(error)) throw error;
      await save({ lastTriedAt: now, problem: error.problem });
      return;
    }
    told[event] = { keys, at: now };
    await save({ told, lastTriedAt: now, problem: null });
  }
}
