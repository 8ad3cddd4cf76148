import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { Finding } from "./failures.ts";

/** One end of what joins the two stores of a process, the pages' and the worker's. It can be sent to a thread. */
export interface LinkEnd {
  port: MessagePort;
  /** Shared memory: the next ticket to write, and the ticket whose turn it is. */
  tickets: Int32Array;
}

export type LinkMessage = { notice: [topic: string, key?: string] } | { finding: Finding };

export function linkThreads(): [LinkEnd, LinkEnd] {
  const { port1, port2 } = new MessageChannel();
  const tickets = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  return [
    { port: port1, tickets },
    { port: port2, tickets },
  ];
}

const [NEXT, SERVED] = [0, 1];

/** SQLite's own lock would put the waiting thread to sleep, and let a busy writer overtake it without end. */
export async function inThreadsTurn(link: LinkEnd | undefined, write: () => Promise<void>): Promise<void> {
  if (!link) return write();
  const { tickets } = link;
  const ticket = Atomics.add(tickets, NEXT, 1);
  for (let served = Atomics.load(tickets, SERVED); served !== ticket; served = Atomics.load(tickets, SERVED))
    await Atomics.waitAsync(tickets, SERVED, served).value;
  try {
    await write();
  } finally {
    Atomics.add(tickets, SERVED, 1);
    Atomics.notify(tickets, SERVED);
  }
}
