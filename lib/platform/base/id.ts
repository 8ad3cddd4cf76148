/** Five minutes, in ticks. */
const MOST_AHEAD = 300e6;

let lastTick = 0;

/** Sorts by creation, so it serves as a cursor. Made here so that batch inserts need no round trip. */
export function newId(): string {
  const tick = Date.now() * 1000;
  // A clock that has been set right must not leave every later id in the future.
  lastTick = tick > lastTick || lastTick - tick > MOST_AHEAD ? tick : lastTick + 1;
  return lastTick.toString(36).padStart(11, "0") + crypto.randomUUID().slice(0, 8);
}

/** Sorts before every id made from that time on, and after every earlier one. */
export function firstIdAt(time: number): string {
  return (time * 1000).toString(36).padStart(11, "0");
}

export function timeOfId(id: string): number {
  return Math.floor(Number.parseInt(id.slice(0, 11), 36) / 1000);
}
