import { and, eq, gt, lt, ne, notInArray } from "drizzle-orm";
import { z } from "zod";
import { mailsById } from "#core/conversations/rows.ts";
import { isLive } from "#core/runs/moves.ts";
import { type Run, runs } from "#core/runs/schema.ts";
import { compiledVersion } from "#core/runs/versions.ts";
import { agentEvents } from "#features/agent/schema.ts";
import { firstIdAt } from "#platform/base/id.ts";
import { DAY, MINUTE, SECOND } from "#platform/base/time.ts";
import { among } from "#platform/db/query.ts";
import { defineSetting } from "#platform/db/settings.ts";
import type { Store } from "#platform/db/store.ts";
import { modelCalls } from "#platform/models/schema.ts";
import type { Collector } from "./collector.ts";
import { sendSpans } from "./otlp.ts";
import { type OpenTrace, openTraces } from "./schema.ts";
import { type Span, spansOf } from "./spans.ts";

const lastExported = defineSetting("last-traced-run", z.string().default(""));

const RUNS_AT_ONCE = 100;
const BATCHES_AT_ONCE = 50;
/** A run's id is made a moment before it commits. */
const SETTLING = 3 * SECOND;
/** In the middle of a step. */
const BUSY: Run["status"][] = ["working", "asking"];

/**
 * Sends the runs that have come to rest. They are read back from the database, so mail never waits for the
 * collector, and what an outage or a restart held up goes later, if it is less than a day old.
 */
export async function exportTraces(store: Store, collector: Collector, now = Date.now()): Promise<void> {
  let after = await lastExported.get(store);
  if (!after) {
    after = firstIdAt(now - MINUTE);
    await lastExported.set(store, after);
  }
  for (let batch = 0; batch < BATCHES_AT_ONCE; batch++) {
    const fresh = await store.db
      .select()
      .from(runs)
      .where(and(gt(runs.id, after), gt(runs.id, firstIdAt(now - DAY)), lt(runs.id, firstIdAt(now - SETTLING))))
      .orderBy(runs.id)
      .limit(RUNS_AT_ONCE);
    const moved = await store.db
      .select({ run: runs, sent: openTraces })
      .from(openTraces)
      .innerJoin(runs, eq(runs.id, openTraces.runId))
      .where(and(ne(runs.turn, openTraces.turn), notInArray(runs.status, BUSY)))
      .limit(RUNS_AT_ONCE);
    const due = [...moved, ...fresh.map((run) => ({ run, sent: undefined }))];
    if (due.length === 0) return;

    const { spans, open } = await describe(store, due, collector.content);
    await sendSpans(collector, spans);
    after = fresh.at(-1)?.id ?? after;
    await store.transaction(async () => {
      await store.db.delete(openTraces).where(
        among(
          openTraces.runId,
          due.map(({ run }) => run.id),
        ),
      );
      await store.insertAll(openTraces, open);
      await lastExported.set(store, after);
    });
  }
}

async function describe(store: Store, due: { run: Run; sent: OpenTrace | undefined }[], content: boolean) {
  const ids = due.map(({ run }) => run.id);
  const allCalls = await store.db.select().from(modelCalls).where(among(modelCalls.runId, ids)).orderBy(modelCalls.id);
  const allEvents = await store.db
    .select()
    .from(agentEvents)
    .where(among(agentEvents.runId, ids))
    .orderBy(agentEvents.position);
  const callsByRun = Map.groupBy(allCalls, ({ runId }) => runId);
  const eventsByRun = Map.groupBy(allEvents, ({ runId }) => runId);
  // Mail that no model saw stays here in any case: it may be from a sender who is kept from models.
  const shown = due.flatMap(({ run }) => (content && callsByRun.has(run.id) ? run.messageId : []));
  const mails = await mailsById(store, shown);
  const spans: Span[] = [];
  const open: OpenTrace[] = [];
  for (const { run, sent = { steps: 0, calls: 0 } } of due) {
    const { id: runId, conversationId, turn } = run;
    if (BUSY.includes(run.status)) {
      open.push({ runId, conversationId, turn, steps: 0, calls: 0 });
      continue;
    }
    const [calls, events] = [callsByRun.get(runId) ?? [], eventsByRun.get(runId) ?? []];
    const { name } = (await compiledVersion(store, run.flowVersionId)).flow.definition;
    const link = `${store.config.url}/runs/${runId}`;
    const mail = mails.get(run.messageId)?.mail;
    spans.push(...spansOf({ run, flowName: name, link, calls, events, sent, mail }));
    if (isLive(run)) open.push({ runId, conversationId, turn, steps: run.state.trace.length, calls: calls.length });
  }
  return { spans, open };
}
