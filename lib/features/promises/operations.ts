import { and, desc, eq, gt, type SQL } from "drizzle-orm";
import { z } from "zod";
import { draftById, draftsIn } from "#core/conversations/rows.ts";
import { positionOf } from "#core/operations/concise.ts";
import {
  byId,
  type Call,
  defineOperation,
  pageAt,
  paging,
  requireVisible,
  visibleTo,
  wholeList,
} from "#core/operations/operation.ts";
import { type Draft, drafts } from "#core/outbox/schema.ts";
import { addMonths, localClock } from "#engine/calendar/days.ts";
import { visibleConversation } from "#features/inbox/operations/views.ts";
import { conflict, invalid } from "#platform/base/errors.ts";
import { DAY } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import { releaseIfNoneDue, returnTime } from "./bring-back.ts";
import { IS_MADE, PLAYED_OUT } from "./made.ts";
import { promises } from "./schema.ts";
import { calendarFor, canPromise, hasGone, promisedIn, promisesOf } from "./shown.ts";

const OFFERS_FROM = { days: 31, replies: 500 };

export const listPromises = defineOperation({
  summary: `The promises in sent replies: open ones, soonest first, or kept ones, latest first. \`offered\` gives the dates that nobody has decided on, from the latest ${OFFERS_FROM.replies} replies of the last ${OFFERS_FROM.days} days.`,
  scope: "read",
  route: "GET /promises",
  input: z.object({ status: z.enum(["open", "kept", "offered"]).default("open"), ...paging }),
  async run({ status, limit, cursor }, call) {
    const { store, actor } = call;
    const from = positionOf(cursor);

    if (status === "offered") {
      const offers = (await promisesOf(store, await latestReplies(call))).filter((one) => one.status === status);
      return pageAt(offers.slice(from, from + limit), from, limit, offers.length);
    }
    const keys = await store.db
      .select({ id: promises.draftId, words: promises.words })
      .from(promises)
      .innerJoin(drafts, IS_MADE)
      .where(and(eq(promises.status, status), visibleTo(actor, drafts.mailboxId)))
      .orderBy(status === "open" ? promises.day : desc(promises.day), promises.draftId, promises.words);
    const wanted = keys.slice(from, from + limit);
    const all = await promisesOf(store, await store.db.select().from(drafts).where(among(drafts.id, wanted)));
    const items = wanted.flatMap(({ id, words }) => all.find((one) => one.draftId === id && one.words === words) ?? []);
    return pageAt(items, from, limit, keys.length);
  },
});

export const listConversationPromises = defineOperation({
  summary: "A conversation's open promises, and those `offered` for the dates in its replies, sent or not.",
  scope: "read",
  route: "GET /conversations/:id/promises",
  input: byId,
  async run({ id }, call) {
    await visibleConversation(id, call);
    const all = await draftsIn(call.store, id);
    const shown = await promisesOf(call.store, all.filter(canPromise));
    return wholeList(shown.filter(({ status }) => status === "open" || status === "offered"));
  },
});

export const setPromise = defineOperation({
  summary:
    "Takes up, moves, declines or marks as kept a promise in a reply. Once the reply has gone, an open promise brings its conversation back on its day.",
  scope: "approve",
  route: "PUT /drafts/:id/promise",
  input: byId.extend({
    words: z.string().max(200).default("").describe("Names the promise, as listed. Leave it out to add your own"),
    status: z.enum(["open", "kept", "declined"]).default("open"),
    day: z.iso.date().optional().describe("In the mailbox's time zone. By default it stays as it is"),
  }),
  async run({ id, words, status, day: chosen }, { store, actor }) {
    const { mailboxId } = requireVisible(actor, await draftById(store, id), "draft");
    const calendar = await calendarFor(store, mailboxId);
    return store.transaction(async () => {
      const draft = await draftById(store, id);
      const [stored] = await store.db
        .select()
        .from(promises)
        .where(and(eq(promises.draftId, id), eq(promises.words, words)));
      const known = stored ?? (await promisedIn(draft, calendar)).find((one) => one.words === words);
      if (!canPromise(draft) || !draft.text.includes(words) || (words && !known))
        throw conflict(
          "promise-gone",
          "No reply makes that promise now.",
          "Open the conversation to see what it promises.",
        );

      const day = chosen ?? known?.day;
      const today = localClock(calendar.timeZone, Date.now()).day;
      if (!day || (day !== known?.day && (day < today || day > addMonths(today, 24))))
        throw invalid("promise-day", "A promise needs a day, from today to two years ahead.", "Choose such a day.", {
          field: "day",
        });

      const unchanged = stored?.status === status && stored.day === day;
      const returnsAt = unchanged ? stored.returnsAt : status === "open" ? returnTime(calendar, day, Date.now()) : null;
      const promise = { draftId: id, words, status, day, returnsAt };
      await store.db
        .insert(promises)
        .values(promise)
        .onConflictDoUpdate({ target: [promises.draftId, promises.words], set: promise });
      await releaseIfNoneDue(store, draft);
      await store.publish("inbox", mailboxId);
      return promise;
    }, mailboxId);
  },
});

/** An automatic "we will answer by Friday" is left out once another reply has followed it. */
async function latestReplies({ store, actor }: Call): Promise<Draft[]> {
  const latest = (which: SQL | undefined) =>
    store.db
      .select()
      .from(drafts)
      .where(and(which, eq(drafts.kind, "reply"), visibleTo(actor, drafts.mailboxId)))
      .orderBy(desc(drafts.sentAt), desc(drafts.id))
      .limit(OFFERS_FROM.replies);
  const sent = await latest(gt(drafts.sentAt, Date.now() - OFFERS_FROM.days * DAY));
  const gone = [...sent.filter(hasGone), ...(await latest(PLAYED_OUT))];
  return [...Map.groupBy(gone, ({ conversationId }) => conversationId).values()].flatMap((replies) =>
    replies.filter(({ automatic }, place) => place === 0 || !automatic),
  );
}
