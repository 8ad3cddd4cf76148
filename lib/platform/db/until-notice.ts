import type { Store } from "./store.ts";

/** Keeps what `read` gave until the topic's next notice. One that comes during the read outdates it too. */
export function untilNotice<Value>(store: Store, topic: string, read: () => Promise<Value>): () => Promise<Value> {
  let notices = 0;
  let known: { notices: number; value: Value } | undefined;
  store.subscribe(topic, () => notices++);
  return async () => {
    if (known?.notices !== notices) known = { notices, value: await read() };
    return known.value;
  };
}
