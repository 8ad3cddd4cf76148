import { type Edge, type Node, type NodeHandle, Position } from "@xyflow/react";
import type { checkFlow, FlowProblem, StepExit } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import type { TraceEntry } from "#engine/flow/run-state.ts";
import { wayToAgent } from "#engine/flow/take-over.ts";
import { WHOLE_MAIL } from "#engine/flow/tasks.ts";
import { isSwitchedOff } from "#engine/flow/unanswered.ts";
import type { Rung } from "#engine/steps/step.ts";
import type { Phrase } from "#platform/base/phrase.ts";
import { drawnPath, faceOf } from "../_calls/on-canvas.ts";
import { backedByAgent, type Ending, type ExitRef, endingOf } from "../_graph/exits.ts";
import { branchHeads } from "../_graph/folds.ts";
import { type Box, layOut, PLUS, type PlacedExit } from "../_graph/layout.ts";

/** What is drawn over the flow's own shape. */
export interface Marks {
  /** The way that one mail took. */
  path?: Pick<TraceEntry, "step" | "outcome" | "rung" | "reading" | "task">[];
  changes?: Map<string, "added" | "changed">;
  /** How many mails went through a step or one of its exits. */
  traffic?(step: string, outcome?: string): number | undefined;
}

type Light = "lit" | "dimmed" | undefined;

export type CardNode = Node<
  {
    name: string;
    kind: string;
    summary?: Phrase;
    rungs: Rung[];
    problem?: FlowProblem;
    mails?: number;
    change?: "added" | "changed";
    light: Light;
  },
  "card"
>;
export type ExitNode = Node<
  {
    from: ExitRef;
    label?: Phrase;
    /** What the line under it says. */
    caption?: Ending | "first" | "takesOver";
    /** Who has the category in its branch's place. */
    switchedTo?: "agent" | "person";
    mails?: number;
    light: Light;
    room: PlacedExit["room"];
    /** The first step of its branch, if that can be folded. */
    head?: string;
    folded?: { steps: number; problem?: FlowProblem["severity"] };
  },
  "exit"
>;
type StartNode = Node<Record<string, never>, "start">;
export type CanvasNode = CardNode | ExitNode | StartNode;
export type Wire = Edge<{ light: Light; arrow: boolean; off: boolean }, "wire">;

export const cardId = (step: string | null) => (step === null ? "start" : `step:${encodeURIComponent(step)}`);
export const exitId = ({ step, outcome }: ExitRef) => `${cardId(step)}/${encodeURIComponent(outcome)}`;

const CARD_HEIGHT = 118;
const PROBLEM_HEIGHT = 44;

// React Flow names its parts in English, and by their ids. The buttons inside them say all that there is to say.
const NO_ROLE_NAME = { "aria-roledescription": undefined, "aria-describedby": undefined };
const UNSPOKEN_WIRE = { ...NO_ROLE_NAME, "aria-label": undefined, "aria-hidden": true };

/** Every size is known beforehand, so nothing is measured and cards out of sight need not be rendered. */
export function diagramOf(
  flow: Flow,
  check: ReturnType<typeof checkFlow>,
  { path: passed, changes, traffic }: Marks,
  editable: boolean,
  folds = new Map<string, string[]>(),
) {
  const path = passed && drawnPath(flow, passed);
  const problems = new Map<string | undefined, FlowProblem>();
  for (const problem of check.problems)
    if (problems.get(problem.step)?.severity !== "error") problems.set(problem.step, problem);
  const layout = layOut(
    flow,
    (name) => CARD_HEIGHT + (problems.has(name) ? PROBLEM_HEIGHT : 0),
    new Set([...folds.values()].flat()),
  );
  const heads = branchHeads(flow);
  const lightIf = (lit: unknown): Light => path && (lit ? "lit" : "dimmed");

  const cards = [...layout.steps].map(([name, box]): CanvasNode => {
    if (name === null) return { ...placed(cardId(name), box), type: "start", data: {}, draggable: false };
    const { summary, rungs } = faceOf(flow, name, check.steps);
    const visit = path?.findLast((entry) => entry.step === name);
    const data = {
      name,
      kind: flow.steps[name]?.kind ?? "",
      summary,
      rungs: visit ? [visit.rung] : rungs,
      problem: problems.get(name),
      mails: traffic?.(name),
      change: changes?.get(name),
      light: lightIf(visit),
    };
    return { ...placed(cardId(name), box), type: "card", data };
  });

  const edges: Wire[] = [];
  const toAgent = wayToAgent(check.steps).from;
  const backed = backedByAgent(check.steps);
  const exits = layout.exits.map(({ ref: from, exit, target, room, ...box }): ExitNode => {
    const id = exitId(from);
    const taken = from.step === null || (path && isTaken(from.step, exit, path));
    const off = isSwitchedOff(exit);
    const light = lightIf(taken);
    const wire = (source: string, to: string, arrow: boolean): Wire => ({
      id: `${source}>${to}`,
      type: "wire",
      source,
      target: to,
      reconnectable: arrow && editable && "target",
      data: { light: arrow && off ? lightIf(false) : light, arrow, off: arrow && off },
      domAttributes: UNSPOKEN_WIRE,
    });
    edges.push(wire(cardId(from.step), id, false));
    if (target !== undefined) edges.push(wire(id, cardId(target), true));
    const ending = from.step === null ? "first" : endingOf(flow, from.step, exit, check.problems, backed);
    const mails = from.step !== null && exit.label && !off ? traffic?.(from.step, from.outcome) : undefined;
    const takesOver = exit.category === null && toAgent.has(from.step ?? "") ? "takesOver" : undefined;
    const head = from.step !== null && heads.has(exit.next ?? "") ? exit.next : undefined;
    const hidden = folds.get(head ?? "");
    const severities = hidden?.flatMap((name) => problems.get(name)?.severity ?? []);
    const folded = hidden && { steps: hidden.length, problem: severities?.sort()[0] };
    const caption = (target === undefined && !folded) || off ? ending : takesOver;
    const switchedTo = exit.route === "workflow" ? undefined : exit.route;
    const data = { from, label: exit.label, caption, switchedTo, mails, light, room, head, folded } as const;
    return { ...placed(id, box), type: "exit", data, draggable: false };
  });
  // Wires share stretches, and the lit one must lie on top.
  edges.sort((a, b) => Number(a.data?.light === "lit") - Number(b.data?.light === "lit"));
  return { nodes: [...cards, ...exits], edges };
}

/** A Sort step is left once for each request, and by Otherwise for the agent that takes over. */
function isTaken(step: string, { outcome, category, next }: StepExit, path: NonNullable<Marks["path"]>): boolean {
  return path.some(
    (entry) =>
      entry.step === step &&
      (entry.outcome === outcome ||
        (category === null
          ? path.some((later) => later.step === next && later.task?.startsWith(WHOLE_MAIL))
          : entry.reading?.requests.some((request) => request.category === category))),
  );
}

function placed(id: string, { x, y, width, height }: Box) {
  const handles: NodeHandle[] = [
    { type: "target", position: Position.Top, x: width / 2, y: 0, width: 0, height: 0 },
    { type: "source", position: Position.Bottom, x: (width - PLUS) / 2, y: height - PLUS, width: PLUS, height: PLUS },
  ];
  return { id, position: { x, y }, width, height, measured: { width, height }, handles, domAttributes: NO_ROLE_NAME };
}

export function boxOf({ position, width = 0, height = 0 }: CanvasNode): Box {
  return { ...position, width, height };
}

/** Keeps the objects that did not change, so that typing in one step renders one card. */
export function reusing<Item extends { id: string }>(before: Item[], after: Item[]): Item[] {
  const known = new Map(before.map((item) => [item.id, item]));
  return after.map((item) => {
    const old = known.get(item.id);
    return old && JSON.stringify(old) === JSON.stringify(item) ? old : item;
  });
}
