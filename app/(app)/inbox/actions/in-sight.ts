const BARS = 80;

/** A key must not approve what is scrolled out of sight. This brings it into view instead, and answers false. */
export function inSight(element: HTMLElement | null): boolean {
  if (!element) return true;
  const { top, bottom } = element.getBoundingClientRect();
  if (top < innerHeight - BARS && bottom > BARS) return true;
  element.scrollIntoView({ block: "center" });
  return false;
}
