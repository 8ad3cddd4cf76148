import { and, count, isNull, lte, or } from "drizzle-orm";
import { z } from "zod";
import { among } from "../../db/query.ts";
import { conversations, type Place } from "../../db/schema/conversations.ts";
import { pauseSending, sendingPaused } from "../../outbox/pause.ts";
import { health } from "../../worker/health.ts";
import { defineOperation, visibleTo } from "../operation.ts";

/** The places that hold work. The others grow without end, and are counted only when opened. */
const OPEN_PLACES = ["approval", "person", "problem", "waiting"] as const satisfies Place[];

export const getStatus = defineOperation({
  summary: "How many conversations wait in each place, each mailbox's health, and whether sending is paused.",
  scope: "read",
  route: "GET /status",
  agents: true,
  input: z.object({}),
  async run(_input, { store, actor }) {
    const awake = or(isNull(conversations.snoozedUntil), lte(conversations.snoozedUntil, Date.now()));
    const rows = await store.db
      .select({ place: conversations.place, total: count() })
      .from(conversations)
      .where(and(among(conversations.place, [...OPEN_PLACES]), awake, visibleTo(actor, conversations.mailboxId)))
      .groupBy(conversations.place);
    const counts = Object.fromEntries(
      OPEN_PLACES.map((place) => [place, rows.find((row) => row.place === place)?.total ?? 0]),
    );
    return {
      counts: counts as Record<(typeof OPEN_PLACES)[number], number>,
      mailboxes: (await health(store)).mailboxes.filter(({ id }) => actor.mailboxIds?.includes(id) ?? true),
      sendingPaused: await sendingPaused.get(store),
    };
  },
});

export const setSendingPaused = defineOperation({
  summary: "Pauses or resumes all sending. A mail that is already with the server still goes.",
  scope: "approve",
  route: "PUT /sending",
  input: z.object({ paused: z.boolean() }),
  audit: (input) => input,
  async run({ paused }, { store }) {
    await pauseSending(store, paused);
    return { sendingPaused: await sendingPaused.get(store) };
  },
});
