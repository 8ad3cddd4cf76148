import { and, count } from "drizzle-orm";
import { z } from "zod";
import { conversations } from "../../db/schema/conversations.ts";
import { pauseSending, sendingPaused } from "../../outbox/pause.ts";
import { health } from "../../worker/health.ts";
import { defineOperation, visibleTo } from "../operation.ts";
import { inView } from "./views.ts";

/** The places that hold work. The others grow without end, and are counted only when opened. */
const COUNTED = ["approval", "person", "problem", "waiting", "snoozed"] as const;

export const getStatus = defineOperation({
  summary: "How many conversations wait in each place, each mailbox's health, and whether sending is paused.",
  scope: "read",
  route: "GET /status",
  agents: true,
  input: z.object({}),
  async run(_input, { store, actor }) {
    const counts = { approval: 0, person: 0, problem: 0, waiting: 0, snoozed: 0 };
    for (const view of COUNTED) {
      const wanted = and(inView(view), visibleTo(actor, conversations.mailboxId));
      const [row] = await store.db.select({ total: count() }).from(conversations).where(wanted);
      counts[view] = row?.total ?? 0;
    }
    return {
      counts,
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
