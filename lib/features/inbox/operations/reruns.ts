import { z } from "zod";
import { type Call, defineOperation, visibleMailbox } from "#core/operations/operation.ts";
import { leftBehind } from "#core/runs/older-versions.ts";
import { rerun } from "#core/runs/rerun.ts";
import { findStranded } from "#core/runs/stranded.ts";
import { orderSource } from "#features/shops/orders-port.ts";
import type { Store } from "#platform/db/store.ts";
import { forgetOutage } from "#platform/models/models.ts";

const inMailbox = z.object({ mailboxId: z.string().optional() });

export const countStranded = defineOperation({
  summary:
    "How much untouched mail went to a person only because a flow, the model, the budget or a service was missing, by reason.",
  scope: "read",
  route: "GET /stranded",
  input: inMailbox,
  async run({ mailboxId }, call) {
    const stranded = await worthRunning(call.store, await reachOf(call, mailboxId));
    const reasons = [...Map.groupBy(stranded, ({ problem }) => problem.code).values()]
      .flatMap((same) => (same[0] ? { problem: same[0].problem, count: same.length } : []))
      .sort((a, b) => b.count - a.count);
    return { total: stranded.length, reasons };
  },
});

export const rerunConversations = defineOperation({
  title: "Mail run again",
  summary:
    "Runs untouched mail again on the published flow: what is stranded, or with `flowId` what is on that flow's older versions. Their unsent drafts become stale.",
  scope: "approve",
  route: "POST /reruns",
  input: inMailbox.extend({ flowId: z.string().optional() }),
  audit: (input) => input,
  async run({ flowId, mailboxId }, call) {
    const { store } = call;
    const reach = await reachOf(call, mailboxId);
    const wanted = await (flowId ? leftBehind(store, flowId, reach) : worthRunning(store, reach));
    if (wanted.length > 0) await forgetOutage(store);
    return { rerun: await rerun(store, wanted, call.portsFor) };
  },
});

/** A flow may go on for good with no orders connected, and running its mail again would change nothing. */
async function worthRunning(store: Store, mailboxIds: string[] | null) {
  const stranded = await findStranded(store, mailboxIds);
  const lacking = stranded.filter(({ problem }) => problem.code === "orders-not-connected");
  const still = new Set<string>();
  for (const [mailboxId, theirs] of Map.groupBy(lacking, (one) => one.mailboxId))
    if (!(await orderSource(store, [mailboxId]))) for (const { id } of theirs) still.add(id);
  return stranded.filter(({ id }) => !still.has(id));
}

async function reachOf(call: Call, mailboxId: string | undefined): Promise<string[] | null> {
  return mailboxId ? [(await visibleMailbox(call, mailboxId)).id] : call.actor.mailboxIds;
}
