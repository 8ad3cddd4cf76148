import { useReactFlow } from "@xyflow/react";
import { type RefObject, useEffect, useEffectEvent } from "react";
import { boxOf, type CanvasNode, cardId, type Marks } from "./diagram.ts";
import { framing, revealing } from "./navigation.ts";

/** Below this zoom a card's sentence cannot be read. */
const READABLE = 0.7;
/** A card is shown together with its exits. */
const EXITS_BELOW = 100;

export type Camera = ReturnType<typeof useCamera>;

/** Keeps in sight whatever the person is working on: the selected step, a mail's path, or a change. */
export function useCamera(frame: RefObject<HTMLElement | null>, nodes: CanvasNode[], selected: string[], marks: Marks) {
  const view = useReactFlow();
  const size = () => ({ width: frame.current?.clientWidth ?? 0, height: frame.current?.clientHeight ?? 0 });
  const reveal = (node: CanvasNode) => {
    const box = boxOf(node);
    const height = box.height + (node.type === "card" ? EXITS_BELOW : 0);
    return view.setViewport(revealing({ ...box, height }, view.getViewport(), size()));
  };

  const marked = nodes.filter(
    (node) => node.type !== "start" && (node.data.light === "lit" || (node.type === "card" && node.data.change)),
  );
  const subject = marks.path || marks.changes ? marked.map(({ id }) => id).join() : "";
  const current = selected.length === 1 ? cardId(selected[0] ?? null) : undefined;

  const revealCurrent = useEffectEvent(() => {
    const node = nodes.find(({ id }) => id === current);
    if (node) void reveal(node);
  });
  const frameSubject = useEffectEvent(() => {
    const everything = framing(nodes, size(), 0);
    const wanted = marked.length > 0 && everything.zoom < READABLE ? marked : nodes;
    void view.setViewport(framing(wanted, size(), marked.length > 0 ? 0.55 : READABLE));
  });

  useEffect(() => {
    const element = frame.current;
    if (!view.viewportInitialized || !element) return;
    frameSubject();
    // A panel that opens takes room from one side, and the flow stays in the middle of the rest.
    let width = element.clientWidth;
    const observer = new ResizeObserver(() => {
      const viewport = view.getViewport();
      void view.setViewport({ ...viewport, x: viewport.x + (element.clientWidth - width) / 2 });
      width = element.clientWidth;
      revealCurrent();
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [view, frame]);
  useEffect(() => void (subject && frameSubject()), [subject]);
  useEffect(() => void (current && revealCurrent()), [current]);

  return { reveal, showAll: () => view.setViewport(framing(nodes, size(), 0.1)) };
}
