import { log } from "./log.ts";

/** Logs errors that nothing caught, and keeps the mailboxes running: all state is in the database. */
export function logStrayErrors(): void {
  const events = ["uncaughtException", "unhandledRejection"];
  for (const event of events) process.on(event, (error) => log.error({ error }, event));
  // Next adds listeners that print the whole error, and a database error carries the mail in its query.
  process.on("newListener", (event, listener) => {
    if (events.includes(event)) queueMicrotask(() => process.off(event, listener));
  });
}
