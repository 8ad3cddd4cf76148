import type { StepExit } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { type ExitRef, exitAt, exitsOf, START, stepNamed } from "./exits.ts";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface PlacedExit extends Box {
  ref: ExitRef;
  exit: StepExit;
  /** The step that it leads to, if that is drawn. */
  target: string | undefined;
  /** How far its label may reach from the middle. */
  room: { left: number; right: number };
}

export interface Layout {
  /** The null step is the start. */
  steps: Map<string | null, Box>;
  exits: PlacedExit[];
}

export const PLUS = 24;
export const LABEL = 30;
const CARD_WIDTH = 256;
const EXIT_WIDTH = 136;
const LABEL_REACH = 220;
const START_HEIGHT = 36;
const GAP = { column: 24, fork: 32, straight: 16, row: 26 };
const EXIT_ROOM = EXIT_WIDTH + GAP.column;

/**
 * Draws the flow as a tree from the top, with branches in the order that they are tried. Every connection has a column to
 * itself and rows line up, so a connection that leads down to a shared step never passes behind a card.
 */
export function layOut(flow: Flow, heightOf: (step: string) => number, hidden = new Set<string>()): Layout {
  const exitsFrom = (name: string | null) =>
    (name === null ? [exitAt(flow, START) ?? []].flat() : exitsOf(flow.steps[name])).map((exit) => ({
      exit,
      target: stepNamed(flow, exit.next) && !hidden.has(exit.next ?? "") ? exit.next : undefined,
    }));
  const drawn = Object.keys(flow.steps).filter((name) => !hidden.has(name));
  const order = topDown(drawn, (name) => exitsFrom(name).flatMap(({ target }) => target ?? []));
  const height = (name: string | null) => (name === null ? START_HEIGHT : heightOf(name));

  // A step hangs from the lowest exit that leads to it.
  const rows = new Map<string | null, number>();
  const hangsFrom = new Map<string | null, { step: string | null; outcome: string; row: number }>();
  for (const name of order.steps) {
    const row = name === null ? 0 : (hangsFrom.get(name)?.row ?? 0) + 1;
    rows.set(name, row);
    for (const { exit, target } of exitsFrom(name)) {
      if (target === undefined || rows.has(target) || order.reached.has(target) !== order.reached.has(name)) continue;
      if (row > (hangsFrom.get(target)?.row ?? -1)) hangsFrom.set(target, { step: name, outcome: exit.outcome, row });
    }
  }

  const widths = new Map<string | null, number>();
  const columnsOf = (name: string | null) =>
    sideBySide(
      exitsFrom(name).map(({ exit, target }) => {
        const parent = target === undefined ? undefined : hangsFrom.get(target);
        const child = parent?.step === name && parent.outcome === exit.outcome ? target : undefined;
        return { exit, target, child, width: (child !== undefined && widths.get(child)) || EXIT_ROOM };
      }),
    );
  for (const name of order.steps.toReversed())
    widths.set(name, Math.max(CARD_WIDTH + GAP.column, columnsOf(name).width));

  const bands: { card: number; forks: boolean }[] = [];
  for (const [name, row] of rows) {
    const { card = 0, forks = false } = bands[row] ?? {};
    bands[row] = { card: Math.max(card, height(name)), forks: forks || exitsFrom(name).some(({ exit }) => exit.label) };
  }
  let bottom = 0;
  const levels = bands.map(({ card, forks }) => {
    const top = bottom;
    const plus = top + card + (forks ? GAP.fork + LABEL : GAP.straight);
    bottom = plus + PLUS + GAP.row;
    return { top, plus };
  });

  const layout: Layout = { steps: new Map(), exits: [] };
  const centres = new Map<string | null, number>();
  let free = -(widths.get(null) ?? 0) / 2;
  for (const name of order.steps) {
    const width = widths.get(name) ?? 0;
    const centre = centres.get(name) ?? free + width / 2;
    if (!centres.has(name)) free += width;
    const { top = 0, plus = 0 } = levels[rows.get(name) ?? 0] ?? {};
    layout.steps.set(name, { x: centre - CARD_WIDTH / 2, y: top, width: CARD_WIDTH, height: height(name) });
    for (const { exit, target, child, offset } of columnsOf(name).columns) {
      if (child !== undefined) centres.set(child, centre + offset);
      const label = exit.label ? LABEL : 0;
      const box = { x: centre + offset - EXIT_WIDTH / 2, y: plus - label, width: EXIT_WIDTH, height: label + PLUS };
      layout.exits.push({
        ...box,
        ref: { step: name, outcome: exit.outcome },
        exit,
        target,
        room: { left: 0, right: 0 },
      });
    }
  }
  for (const row of Map.groupBy(layout.exits, ({ y }) => y).values())
    for (const [at, one] of row.sort((a, b) => a.x - b.x).entries()) {
      const toward = (other?: Box) => Math.min(LABEL_REACH, other ? Math.abs(other.x - one.x) / 2 - 3 : LABEL_REACH);
      one.room = { left: toward(row[at - 1]), right: toward(row[at + 1]) };
    }
  return layout;
}

/** Gives each exit its offset from the middle. Nothing hangs under an open exit, so it stays close to its neighbour. */
function sideBySide<Column extends { width: number; target: string | undefined }>(given: Column[]) {
  let [x, taken, left, right] = [-EXIT_ROOM, Number.NEGATIVE_INFINITY, 0, 0];
  const placed = given.map((column) => {
    const half = column.width / 2;
    x = column.target === undefined ? x + EXIT_ROOM : Math.max(x + EXIT_ROOM, taken + half);
    if (column.target !== undefined) taken = x + half;
    [left, right] = [Math.min(left, x - half), Math.max(right, x + half)];
    return { column, x };
  });
  return {
    width: right - left,
    columns: placed.map(({ column, x }) => ({ ...column, offset: x - (left + right) / 2 })),
  };
}

/** Each step comes after all that lead to it, cycles aside. Steps that no mail reaches come last. */
function topDown(names: string[], targetsOf: (name: string | null) => string[]) {
  const seen = new Set<string | null>();
  function walk(name: string | null, finished: (string | null)[]) {
    if (seen.has(name)) return finished;
    seen.add(name);
    for (const target of targetsOf(name).toReversed()) walk(target, finished);
    finished.push(name);
    return finished;
  }
  const reached = walk(null, []).reverse();
  const loose: (string | null)[] = [];
  for (const name of names.toReversed()) walk(name, loose);
  return { steps: [...reached, ...loose.reverse()], reached: new Set(reached) };
}

export function contains({ x, y, width, height }: Box, point: { x: number; y: number }, margin = 0): boolean {
  return (
    point.x >= x - margin && point.x <= x + width + margin && point.y >= y - margin && point.y <= y + height + margin
  );
}
