let lastTick = 0;

/** Sorts by creation, so it serves as a cursor. Made here so that batch inserts need no round trip. */
export function newId(): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  return lastTick.toString(36).padStart(11, "0") + crypto.randomUUID().slice(0, 8);
}
