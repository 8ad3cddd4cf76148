import { and, type SQL } from "drizzle-orm";
import { z } from "zod";
import { conversations } from "#core/conversations/schema.ts";
import { health } from "#core/mailboxes/overall-health.ts";
import { sees } from "#core/operations/actor.ts";
import { cursor } from "#core/operations/concise.ts";
import { defineOperation, visibleMailbox, visibleTo } from "#core/operations/operation.ts";
import { isPaused, pauseSending, readPause } from "#core/outbox/pause.ts";
import { conciseList, SHORT_LIST } from "./concise.ts";
import { listConversations } from "./lists.ts";
import { partsOfMine } from "./mine.ts";
import { UNSEEN } from "./seen.ts";
import { inView } from "./views.ts";

/** The places that hold work, and of Automated what nobody has seen. The others grow without end, and are counted only when opened. */
const COUNTED = ["approval", "person", "problem", "waiting", "snoozed", "automated"] as const;

export const getStatus = defineOperation({
  summary:
    "How many conversations wait in each place (in Automated, those unseen), each mailbox's health, and whether sending is paused.",
  scope: "read",
  route: "GET /status",
  assistants: true,
  input: z.object({}),
  async run(_input, { store, actor }) {
    const counts = { mine: 0, approval: 0, person: 0, problem: 0, waiting: 0, snoozed: 0, automated: 0 };
    const count = (which: SQL | undefined) =>
      store.db.$count(conversations, and(which, visibleTo(actor, conversations.mailboxId)));
    for (const view of COUNTED)
      counts[view] = await count(and(inView(view), view === "automated" ? UNSEEN : undefined));
    for (const part of partsOfMine(store, actor)) counts.mine += await count(part);
    const state = await health(store);
    const pausedIn = await readPause(store);
    const visible = state.mailboxes.filter(({ id }) => sees(actor, id));
    return {
      counts,
      databaseProblem: state.database,
      mailboxes: visible.map((one) => ({ ...one, paused: pausedIn([one.id]) })),
      sendingPaused: pausedIn(actor.mailboxIds),
    };
  },
  tool: {
    name: "list_waiting",
    hint: "Also lists one place, by default approval. In all tools, pass `next` as cursor for more.",
    arguments: { place: z.enum(COUNTED).exclude(["automated"]).default("approval"), cursor },
    async answer({ counts, mailboxes, sendingPaused }, given, { perform, url }) {
      const page = conciseList(await perform(listConversations, { ...given, ...SHORT_LIST, sort: "urgency" }));
      const states = mailboxes.map(({ address, healthy }) => ({ address, syncing: healthy }));
      return { counts, sendingPaused, mailboxes: states, ...page, link: `${url}/inbox?place=${given.place}` };
    },
  },
});

export const setSendingPaused = defineOperation({
  title: "Sending paused or resumed",
  summary:
    "Pauses or resumes sending in one mailbox, or in all that you have access to. A mail that is already with the server still goes.",
  scope: "approve",
  route: "PUT /sending",
  input: z.object({ paused: z.boolean(), mailboxId: z.string().optional() }),
  audit: (input) => input,
  async run({ paused, mailboxId }, call) {
    const { store, actor } = call;
    const chosen = mailboxId === undefined ? actor.mailboxIds : [(await visibleMailbox(call, mailboxId)).id];
    await pauseSending(store, paused, chosen);
    return { sendingPaused: await isPaused(store, actor.mailboxIds) };
  },
});
