import { useReactFlow, type Viewport } from "@xyflow/react";
import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { boxOf, type CanvasNode, cardId, type Marks } from "./diagram.ts";
import { framing, revealing } from "./navigation.ts";
import { OVERVIEW, READABLE } from "./shared.tsx";

export const FARTHEST = 0.04;
/** A card is shown together with its exits, and both stay clear of the bar at the bottom. */
const ROOM_BELOW = { card: 160, exit: 70, start: 0 };

export type Camera = ReturnType<typeof useCamera>;

/** Keeps in sight whatever the person is working on: the selected step, a mail's path, or a change. */
export function useCamera(frame: RefObject<HTMLElement | null>, nodes: CanvasNode[], selected: string[], marks: Marks) {
  const view = useReactFlow();
  const knownWidth = useRef(0);
  const size = () => ({ width: frame.current?.clientWidth ?? 0, height: frame.current?.clientHeight ?? 0 });

  /** A panel that opens takes room from one side, so `change` starts from the flow in the middle of the rest. */
  function move(change: (viewport: Viewport) => Viewport) {
    const viewport = view.getViewport();
    const x = viewport.x + (size().width - knownWidth.current) / 2;
    knownWidth.current = size().width;
    void view.setViewport(change({ ...viewport, x }));
  }

  function reveal(node: CanvasNode | undefined) {
    const box = node && { ...boxOf(node), height: boxOf(node).height + ROOM_BELOW[node.type] };
    move((viewport) => (box ? revealing(box, viewport, size()) : viewport));
  }

  const marked = nodes.filter(
    (node) => node.type !== "start" && (node.data.light === "lit" || (node.type === "card" && node.data.change)),
  );
  const subject = marks.path || marks.changes ? marked.map(({ id }) => id).join() : "";
  const current = selected.length === 1 ? cardId(selected[0] ?? null) : undefined;

  const revealCurrent = useEffectEvent(() => reveal(nodes.find(({ id }) => id === current)));
  const frameSubject = useEffectEvent(() => {
    if (current) return;
    const everything = framing(nodes, size(), 0);
    if (marked.length === 0 && everything.zoom >= OVERVIEW) return move(() => everything);
    const wanted = marked.length > 0 && everything.zoom < READABLE ? marked : nodes;
    move(() => framing(wanted, size(), marked.length > 0 ? OVERVIEW : READABLE));
  });

  useEffect(() => {
    const element = frame.current;
    if (!view.viewportInitialized || !element) return;
    frameSubject();
    const observer = new ResizeObserver(() => revealCurrent());
    observer.observe(element);
    return () => observer.disconnect();
  }, [view, frame]);
  useEffect(() => void (subject && frameSubject()), [subject]);
  useEffect(() => void (current && revealCurrent()), [current]);

  // Folding moves the columns about, so a flow that can be seen whole is shown whole again.
  const folded = nodes.flatMap((node) => (node.type === "exit" && node.data.folded ? node.id : []));
  const knownFolds = useRef(folded);
  const followFolds = useEffectEvent((now: string) => {
    if (now === knownFolds.current.join()) return;
    const changed = new Set(folded).symmetricDifference(new Set(knownFolds.current));
    knownFolds.current = folded;
    if (current || marked.length > 0) return;
    if (framing(nodes, size(), 0).zoom >= OVERVIEW) frameSubject();
    else reveal(nodes.find(({ id }) => changed.has(id)));
  });
  const folds = folded.join();
  useEffect(() => followFolds(folds), [folds]);

  return { reveal, showAll: () => move(() => framing(nodes, size(), FARTHEST)) };
}
