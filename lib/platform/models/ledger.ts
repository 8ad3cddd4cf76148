import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, gte, sql, sum } from "drizzle-orm";
import { SortroomError } from "#platform/base/errors.ts";
import { together } from "#platform/base/together.ts";
import { prepared } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { type ModelCall, modelCalls, modelSpending } from "./schema.ts";
import type { Caps } from "./settings.ts";

/**
 * Before a call, the most that it can cost is set aside; afterwards the difference is given back. So calls in flight
 * cannot pass a cap together, and a crash errs on the side of spending less.
 */
export interface Ledger {
  /** Throws when a cap is spent. Returns how to record the call's outcome. */
  open(call: ModelCall, caps: Caps, timeout: number): Promise<(ended: ModelCall) => Promise<void>>;
  /** Notes that a call's answer turned out to be of no use. */
  fail(id: string, status: string): Promise<unknown>;
}

const LOCK = "model-spending";
const WAIT_FOR_OTHERS = 50;

export function storedLedger(store: Store): Ledger {
  async function record(calls: ModelCall[]) {
    for (const { at, charged } of calls) if (charged !== 0) await charge(store, { day: dayOf(at), amount: charged });
    await store.insertAll(modelCalls, calls);
  }
  const recordUncapped = together((calls: ModelCall[]) => store.transaction(() => record(calls)));

  /** False when only calls in flight stand in the way: they will probably cost less than was set aside. */
  async function reserve(call: ModelCall, caps: Caps, timeout: number): Promise<boolean> {
    const spent = await spentSoFar(store, call.at);
    if (!passedCap(caps, spent, call.charged)) return record([call]).then(() => true);
    const [inFlight] = await store.db
      .select({ charged: sum(modelCalls.charged).mapWith(Number) })
      .from(modelCalls)
      .where(and(gte(modelCalls.at, Date.now() - timeout), eq(modelCalls.status, "pending")));
    const period = passedCap(caps, spent, call.charged - (inFlight?.charged ?? 0));
    if (period) throw budgetSpent(period, caps);
    return false;
  }

  return {
    async open(call, caps, timeout) {
      if (call.charged === 0 || (caps.daily === null && caps.monthly === null)) return recordUncapped;
      while (!(await store.transaction(() => reserve(call, caps, timeout), LOCK))) await sleep(WAIT_FOR_OTHERS);
      return (ended) => amendCall(store, call, ended);
    },
    fail: (id, status) =>
      store.transaction(() => store.db.update(modelCalls).set({ status }).where(eq(modelCalls.id, id))),
  };
}

/** Replaces what is on record of a call, and counts the difference against the caps. */
export function amendCall(store: Store, before: ModelCall, after: ModelCall): Promise<void> {
  return store.transaction(async () => {
    await charge(store, { day: dayOf(before.at), amount: after.charged - before.charged });
    await complete(store, after);
  }, LOCK);
}

/** For a command with no database: the caps hold for what this one command spends. */
export function memoryLedger(): Ledger {
  let settled = 0;
  let inFlight = 0;
  return {
    async open({ charged }, caps) {
      for (; ; await sleep(WAIT_FOR_OTHERS)) {
        const spent = { daily: settled, monthly: settled };
        const period = passedCap(caps, spent, charged);
        if (period) throw budgetSpent(period, caps);
        if (!passedCap(caps, spent, charged + inFlight)) break;
      }
      inFlight += charged;
      return async (ended) => {
        inFlight -= charged;
        settled += ended.charged;
      };
    },
    fail: async () => {},
  };
}

export async function spentSoFar(store: Store, now: number): Promise<Record<keyof Caps, number>> {
  const today = dayOf(now);
  const days = await daysSince(store, { first: `${today.slice(0, 7)}-01` });
  return {
    daily: days.find(({ day }) => day === today)?.charged ?? 0,
    monthly: days.reduce((total, { charged }) => total + charged, 0),
  };
}

function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

function passedCap(caps: Caps, spent: Record<keyof Caps, number>, more: number) {
  return (["monthly", "daily"] as const).find((period) => spent[period] + more > (caps[period] ?? Infinity));
}

function budgetSpent(period: keyof Caps, caps: Caps): SortroomError {
  const cap = caps[period] ?? 0;
  const now = new Date();
  const [year, month] = [now.getUTCFullYear(), now.getUTCMonth()];
  const renewsAt = period === "daily" ? Date.UTC(year, month, now.getUTCDate() + 1) : Date.UTC(year, month + 1);
  return new SortroomError("limit", {
    code: `${period}-budget-spent`,
    message: `Another model call could pass the ${period} budget of $${cap}.`,
    remedy: "Raise it in Settings, under Model, or wait for the next one: untouched mail then goes on by itself.",
    values: { cap, renewsAt },
  });
}

const given = (name: string) => sql`${sql.placeholder(name)}`;

const daysSince = prepared((db) =>
  db
    .select()
    .from(modelSpending)
    .where(gte(modelSpending.day, given("first"))),
);

const charge = prepared((db) =>
  db
    .insert(modelSpending)
    .values({ day: given("day"), charged: given("amount") })
    .onConflictDoUpdate({
      target: modelSpending.day,
      set: { charged: sql`${modelSpending.charged} + excluded.charged` },
    }),
);

const OUTCOME = ["status", "inputTokens", "outputTokens", "cost", "charged", "latency"];

const complete = prepared((db) =>
  db
    .update(modelCalls)
    .set(Object.fromEntries(OUTCOME.map((column) => [column, given(column)])))
    .where(eq(modelCalls.id, given("id"))),
);
