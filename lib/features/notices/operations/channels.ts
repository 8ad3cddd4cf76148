import { eq } from "drizzle-orm";
import { z } from "zod";
import { mailboxById } from "#core/conversations/rows.ts";
import { realMailboxes } from "#core/mailboxes/real-mailboxes.ts";
import { byId, defineOperation, wholeList } from "#core/operations/operation.ts";
import { isAddress } from "#engine/mail/address.ts";
import { invalid, notFound } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { LOCALES } from "#platform/base/languages.ts";
import { rowFinder } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { deliverNotice } from "../deliver.ts";
import { outageWarning } from "../outages.ts";
import { NOTICE_EVENTS, NOTICE_FORMATS, type NoticeChannel, noticeChannels } from "../schema.ts";
import { wordsIn } from "../wording.ts";

export const listNoticeChannels = defineOperation({
  summary: "Where notices go. A webhook's URL is never returned.",
  scope: "admin",
  route: "GET /notice-channels",
  input: z.object({}),
  run: async (_input, { store }) => wholeList(await shownChannels(store)),
});

export const saveNoticeChannel = defineOperation({
  title: "Notices changed",
  summary: "Adds or changes a place where notices go. Nothing is sent yet.",
  scope: "admin",
  route: "POST /notice-channels",
  input: z.object({
    id: z.string().optional(),
    format: z.enum(NOTICE_FORMATS),
    target: z.string().trim().max(2000).default("").describe("An address or a URL. Empty keeps the saved one"),
    mailboxId: z.string().nullable().default(null),
    events: z
      .array(z.enum(NOTICE_EVENTS))
      .max(NOTICE_EVENTS.length)
      .default([...NOTICE_EVENTS]),
    language: z.enum(LOCALES).default("en"),
    deadlineHours: z.int().min(1).max(100).default(8),
    digestAt: z.iso.time({ precision: -1 }).default("08:00"),
  }),
  audit: ({ id, format, events }) => ({ id, format, events }),
  async run({ id, target: typed, ...settings }, { store }) {
    const stored = id ? await channelById(store, id) : undefined;
    const target = typed || (stored && store.vault.open(stored.target)) || "";
    if (settings.mailboxId) await mailboxById(store, settings.mailboxId);
    const set = {
      ...settings,
      label: labelOf(settings.format, target),
      target: store.vault.seal(target),
      problem: null,
    };
    const row = { id: id ?? newId(), told: {}, ...set };
    await store.db.insert(noticeChannels).values(row).onConflictDoUpdate({ target: noticeChannels.id, set });
    await store.publish("settings");
    return shownChannel(store, row.id);
  },
});

export const testNoticeChannel = defineOperation({
  summary:
    "Sends a test notice, and answers once the other side has accepted it. A warning says what the test cannot show.",
  scope: "admin",
  route: "POST /notice-channels/:id/test",
  input: byId,
  async run({ id }, { store }) {
    const channel = await channelById(store, id);
    const { test, testText } = wordsIn(channel.language);
    await deliverNotice(store, channel, "test", { title: test, lines: [testText], path: "/inbox" });
    await store.db.update(noticeChannels).set({ problem: null }).where(eq(noticeChannels.id, id));
    return { id, warning: (await shownChannel(store, id)).warning };
  },
});

export const deleteNoticeChannel = defineOperation({
  title: "Notices removed",
  summary: "Stops and removes one place where notices go.",
  scope: "admin",
  route: "DELETE /notice-channels/:id",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, { store }) {
    await store.db.delete(noticeChannels).where(eq(noticeChannels.id, id));
    await store.publish("settings");
    return { id };
  },
});

async function shownChannels(store: Store) {
  const all = await store.db.select().from(noticeChannels).orderBy(noticeChannels.id);
  const mailboxes = await realMailboxes(store);
  return all.map((channel) => {
    const { target: _target, told: _told, ...shown } = channel;
    return { ...shown, warning: outageWarning(channel, all, mailboxes) };
  });
}

async function shownChannel(store: Store, id: string) {
  const channel = (await shownChannels(store)).find((one) => one.id === id);
  if (!channel) throw notFound("notice channel");
  return channel;
}

const channelById = rowFinder(noticeChannels, "notice channel");

function labelOf(format: NoticeChannel["format"], target: string): string {
  const url = URL.parse(target);
  if (format === "email" && isAddress(target)) return target;
  if (format !== "email" && url && /^https?:$/.test(url.protocol)) return url.host;
  throw invalid(
    "notice-bad-target",
    "That is not a place where notices can go.",
    "Give an e-mail address or, for a webhook, an address that starts with https://.",
    { field: "target" },
  );
}
