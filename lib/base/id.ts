let lastTick = 0;

/** Sorts by creation, so it serves as a cursor. Made here so that batch inserts need no round trip. */
export function newId(): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  return lastTick.toString(36).padStart(11, "0") + crypto.randomUUID().slice(0, 8);
}

/** Sorts before every id made from that time on, and after every earlier one. */
export function firstIdAt(time: number): string {
  return (time * 1000).toString(36).padStart(11, "0");
}
