import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { sees } from "#core/operations/actor.ts";
import { identify } from "#features/accounts/identify.ts";
import { ACCOUNTS } from "#features/accounts/invitations.ts";
import { SECOND } from "#platform/base/time.ts";
import type { Store } from "#platform/db/store.ts";
import type { ApiEnv } from "./env.ts";

const TOPICS = ["inbox", "mailboxes", "flows", "settings", "progress", "presence", ACCOUNTS];
const KEYED_BY_MAILBOX = ["inbox", "mailboxes", "presence"];
/** Each event makes a page refetch, so during a backlog they leave no oftener than this. */
const PACE = 250;
/** Shorter than the minute after which proxies drop a quiet connection. */
const HEARTBEAT = 25 * SECOND;

/** Tells an open page what has changed. Events name a topic and perhaps a mailbox, and carry no data. */
export function streamEvents(store: Store, context: Context<ApiEnv>): Response {
  // Nobody would read the stream, so it would never learn that the client has gone.
  if (context.req.method === "HEAD") return context.body(null);
  context.header("x-accel-buffering", "no");
  return streamSSE(context, async (stream) => {
    const changes = new Map<string, { topic: string; key?: string }>();
    let wake = () => {};
    const subscriptions = TOPICS.map((topic) =>
      store.subscribe(topic, (given) => {
        // Any other key may name a flow or a run of a mailbox that the reader does not see.
        const key = KEYED_BY_MAILBOX.includes(topic) ? given : undefined;
        changes.set(`${topic} ${key}`, { topic, key });
        wake();
      }),
    );
    const heartbeat = setInterval(() => wake(), HEARTBEAT);
    stream.onAbort(() => wake());
    try {
      await stream.write("retry: 1000\n\n");
      while (!stream.aborted) {
        if (changes.size === 0) await new Promise<void>((resolve) => (wake = resolve));
        // Asked each time, so that signing out or losing a mailbox applies to a page left open.
        const actor = await identify(store, context.req.raw.headers).catch(() => null);
        if (!actor) return;
        const events = [...changes.values()]
          .filter(({ key }) => !key || sees(actor, key))
          .map((change) => `data: ${JSON.stringify(change)}\n\n`);
        changes.clear();
        await stream.write(events.join("") || ":\n\n");
        await sleep(PACE);
      }
    } finally {
      clearInterval(heartbeat);
      for (const unsubscribe of subscriptions) unsubscribe();
    }
  });
}
