import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { PLACES } from "#core/conversations/schema.ts";
import { totalsOf } from "#core/conversations/totals.ts";
import { health } from "#core/mailboxes/overall-health.ts";
import { type Actor, sees } from "#core/operations/actor.ts";
import { DRAFT_STATUSES } from "#core/outbox/schema.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";

// This module is loaded by the first scrape, so an installation that nobody scrapes measures nothing.
const processMetrics = new Registry();
collectDefaultMetrics({ register: processMetrics });

/** Counts come from the database, so every process gives the same. Mailboxes are named by id, not by address. */
export async function metricsResponse(store: Store, actor: Actor): Promise<Response> {
  const registry = new Registry();
  const gauge = (name: string, help: string, label: string, values: [string, number][]) => {
    const metric = new Gauge({ name: `sortroom_${name}`, help, labelNames: [label], registers: [registry] });
    for (const [key, value] of values) metric.labels(key).set(value);
  };
  const [places, statuses, { mailboxes }] = await Promise.all([
    totalsOf(store, "conversations", actor),
    totalsOf(store, "drafts", actor),
    health(store),
  ]);
  const visible = mailboxes.filter(({ id, sample }) => !sample && sees(actor, id));

  gauge("conversations", "Conversations, by their place in the inbox.", "place", withZeros(PLACES, places));
  gauge("drafts", "Replies, forwards and webhooks, by status.", "status", withZeros(DRAFT_STATUSES, statuses));
  gauge(
    "mailbox_up",
    "1 while the mailbox syncs and can send.",
    "mailbox",
    visible.map(({ id, healthy }) => [id, Number(healthy)]),
  );
  gauge(
    "mailbox_last_sync_seconds",
    "The last good sync, in Unix time.",
    "mailbox",
    visible.map(({ id, lastSyncAt }) => [id, (lastSyncAt ?? 0) / SECOND]),
  );
  const text = await Registry.merge([registry, processMetrics]).metrics();
  return new Response(text, { headers: { "content-type": registry.contentType } });
}

/** An alert cannot compare a series that is missing. */
function withZeros(names: readonly string[], totalOf: (name: string) => number): [string, number][] {
  return names.map((name) => [name, totalOf(name)]);
}
