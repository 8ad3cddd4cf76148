import { type ReactFlowProps, useReactFlow } from "@xyflow/react";
import type { RefObject } from "react";
import { useEditor } from "../_editor/editor-state.tsx";
import { connect, moveStep } from "../_graph/edits.ts";
import { contains } from "../_graph/layout.ts";
import { boxOf, type CanvasNode, type Wire } from "./diagram.ts";

/**
 * Dragging a card onto a plus, or a wire onto a card. Until the drop only styles change, straight
 * on the elements, so that a frame costs the same in a flow of any size.
 */
export function useDragging(
  frame: RefObject<HTMLElement | null>,
  nodes: CanvasNode[],
): ReactFlowProps<CanvasNode, Wire> {
  const { edit } = useEditor();
  const view = useReactFlow();
  const find = (selector: string) => frame.current?.querySelector<HTMLElement>(selector);
  const elementOf = (node: CanvasNode | undefined) => node && find(`[data-id="${node.id}"]`);

  function nodeUnder(event: MouseEvent | TouchEvent, type: CanvasNode["type"]) {
    const { clientX: x = 0, clientY: y = 0 } = ("changedTouches" in event ? event.changedTouches[0] : event) ?? {};
    const point = view.screenToFlowPosition({ x, y });
    return nodes.find((node) => node.type === type && contains(boxOf(node), point, 12));
  }

  function markTarget(node: CanvasNode | undefined) {
    const [old, next] = [find("[data-drop]"), elementOf(node)];
    if (old === next) return;
    old?.toggleAttribute("data-drop", false);
    next?.toggleAttribute("data-drop", true);
  }

  return {
    onNodeDrag(event, card) {
      const home = nodes.find(({ id }) => id === card.id)?.position ?? card.position;
      elementOf(card)?.style.setProperty("translate", `${card.position.x - home.x}px ${card.position.y - home.y}px`);
      markTarget(nodeUnder(event, "exit"));
    },
    onNodeDragStop(event, card) {
      elementOf(card)?.style.removeProperty("translate");
      markTarget(undefined);
      const to = nodeUnder(event, "exit");
      if (card.type === "card" && to?.type === "exit") edit((flow) => moveStep(flow, card.data.name, to.data.from));
    },
    onConnectStart: () => frame.current?.toggleAttribute("data-connecting", true),
    onConnectEnd(event, { fromNode }) {
      frame.current?.toggleAttribute("data-connecting", false);
      const [from, to] = [nodes.find(({ id }) => id === fromNode?.id), nodeUnder(event, "card")];
      // A wire that slips back onto its own card was not meant as a cycle.
      if (from?.type === "exit" && to?.type === "card" && to.data.name !== from.data.from.step)
        edit((flow) => connect(flow, from.data.from, to.data.name));
    },
    onReconnect: allowReconnecting,
  };
}

/** An arrowhead can be dragged only when this is given. `onConnectEnd` then does the work. */
function allowReconnecting() {}
