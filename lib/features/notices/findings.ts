import { and, count, desc, eq, gt, isNull, lt, lte, ne, or, sql } from "drizzle-orm";
import { conversations, IN_QUEUE, messages } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { drafts } from "#core/outbox/schema.ts";
import { isOpen } from "#engine/calendar/business-time.ts";
import { calendarOf } from "#engine/calendar/calendar.ts";
import { localClock } from "#engine/calendar/days.ts";
import { DAY, HOUR, MINUTE } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { spentSoFar } from "#platform/models/ledger.ts";
import { limitsFor, modelLimits } from "#platform/models/settings.ts";
import { outageOf } from "./outages.ts";
import type { NoticeChannel, NoticeEvent } from "./schema.ts";
import { type Notice, wordsIn } from "./wording.ts";

export interface Watch {
  store: Store;
  channel: NoticeChannel;
  mailboxes: Mailbox[];
  now: number;
}

/** A notice goes when `keys` holds something that the last one did not cover. */
export type Finding = Omit<Notice, "title"> & { keys: string[] };

const NEEDS_SOMEBODY = ["approval", "person", "problem"] as const;
const MOST_KEYS = 200;
const NEARLY = 0.8;

export const FINDERS: Record<NoticeEvent | "due-soon", (watch: Watch) => Promise<Finding>> = {
  async waiting(watch) {
    // Robots' mail is left to the digest, since a notice can provoke some.
    const newest = await watch.store.db
      .select()
      .from(conversations)
      .where(and(inView(watch), eq(conversations.kind, "live")))
      .orderBy(desc(conversations.lastMessageAt))
      .limit(MOST_KEYS);
    return {
      keys: newest.map(({ id, lastMessageAt }) => `${id} ${lastMessageAt}`),
      lines: await placeCounts(watch),
      path: "/inbox",
    };
  },

  async "due-soon"(watch) {
    const { id, warnAt, dueAt } = conversations;
    const near = await watch.store.db
      .select({ id, dueAt })
      .from(conversations)
      .where(and(IN_QUEUE, inView(watch), lte(warnAt, watch.now), gt(dueAt, watch.now)));
    return {
      keys: near
        .map((one) => `${one.dueAt} ${one.id}`)
        .sort()
        .slice(-MOST_KEYS),
      lines: [`${wordsIn(watch.channel.language).nearDeadline}: ${near.length}`],
      path: "/inbox?place=all&due=soon&sort=deadline",
    };
  },

  async overdue(watch) {
    const keys: string[] = [];
    for (const mailbox of watch.mailboxes) {
      const late = await watch.store.db
        .select({ id: conversations.id, since: conversations.waitingSince, dueAt: conversations.dueAt })
        .from(conversations)
        .where(
          and(
            inView({ ...watch, mailboxes: [mailbox] }, [...NEEDS_SOMEBODY, "waiting"]),
            eq(conversations.kind, "live"),
            or(
              lte(conversations.dueAt, watch.now),
              // The channel's own deadline serves mail that no target covers.
              and(
                isNull(conversations.dueAt),
                ne(conversations.unanswered, []),
                lt(conversations.waitingSince, await businessHoursAgo(mailbox, watch)),
              ),
            ),
          ),
        );
      for (const { id, since, dueAt } of late) keys.push(`${dueAt ?? since} ${id}`);
    }
    return {
      keys: keys.sort().slice(-MOST_KEYS),
      lines: [`${wordsIn(watch.channel.language).unanswered}: ${keys.length}`],
      path: "/inbox",
    };
  },

  async sync({ channel, mailboxes, now }) {
    const stopped = mailboxes.flatMap((mailbox) => {
      const outage = outageOf(mailbox, now);
      return outage ? [{ id: mailbox.id, line: `${mailbox.address}: ${wordsIn(channel.language)[outage]}` }] : [];
    });
    return {
      keys: stopped.map(({ id }) => id),
      lines: stopped.map(({ line }) => line),
      path: "/settings/mailboxes",
    };
  },

  async budget({ store, channel: { language }, now }) {
    const { caps } = limitsFor({}, store.config.env, await modelLimits.get(store));
    const spent = await spentSoFar(store, now);
    const near = (["daily", "monthly"] as const).filter(
      (span) => spent[span] > 0 && spent[span] >= NEARLY * (caps[span] ?? Number.POSITIVE_INFINITY),
    );
    const { format } = new Intl.NumberFormat(language, { style: "currency", currency: "USD" });
    return {
      keys: near.map((span) => new Date(now).toISOString().slice(0, span === "daily" ? 10 : 7)),
      lines: near.map((span) => `${wordsIn(language)[span]}: ${format(spent[span])} / ${format(caps[span] ?? 0)}`),
      path: "/settings/model",
    };
  },

  async digest(watch) {
    const { store, channel, mailboxes, now } = watch;
    const { day, time } = localClock(mailboxes[0]?.settings.timeZone ?? "UTC", now);
    const date = day.slice("YYYY-".length);
    if (time < channel.digestAt || channel.told.digest?.keys.includes(date))
      return { keys: channel.told.digest?.keys ?? [], lines: [], path: "" };
    const ids = mailboxes.map(({ id }) => id);
    const received = await store.db.$count(
      messages,
      and(sql`${messages.direction} = 'in'`, gt(messages.receivedAt, now - DAY), among(messages.mailboxId, ids)),
    );
    const sent = await store.db.$count(
      drafts,
      and(among(drafts.mailboxId, ids), gt(drafts.sentAt, now - DAY), eq(drafts.status, "sent")),
    );
    const words = wordsIn(channel.language);
    return {
      keys: [date],
      lines: [...(await placeCounts(watch)), `${words.received}: ${received}`, `${words.sent}: ${sent}`],
      path: "/inbox",
    };
  },
};

function inView({ mailboxes, now }: Watch, places: readonly string[] = NEEDS_SOMEBODY) {
  const awake = or(isNull(conversations.snoozedUntil), lte(conversations.snoozedUntil, now));
  return and(among(conversations.place, [...places]), among(conversations.mailboxId, mailboxes), awake);
}

async function placeCounts(watch: Watch): Promise<string[]> {
  const rows = await watch.store.db
    .select({ place: conversations.place, total: count() })
    .from(conversations)
    .where(inView(watch))
    .groupBy(conversations.place);
  return NEEDS_SOMEBODY.flatMap((place) =>
    rows.filter((row) => row.place === place).map(({ total }) => `${wordsIn(watch.channel.language)[place]}: ${total}`),
  );
}

const STEP = 5 * MINUTE;

/** The moment since which the mailbox has been open for the channel's deadline. */
async function businessHoursAgo({ settings }: Mailbox, { channel, now }: Watch): Promise<number> {
  const calendar = await calendarOf(settings);
  let at = now;
  for (let left = channel.deadlineHours * HOUR; left > 0 && now - at < 30 * DAY; at -= STEP) {
    if (isOpen(calendar, at - STEP)) left -= STEP;
  }
  return at;
}
