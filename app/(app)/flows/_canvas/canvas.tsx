import "@xyflow/react/base.css";
import { Background, ConnectionLineType, type FinalConnectionState, ReactFlow, useReactFlow } from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { useMessages } from "@/app/_i18n/index.ts";
import { IconButton } from "@/app/_ui/index.ts";
import { checkFlow } from "@/lib/flow/check.ts";
import type { Flow } from "@/lib/flow/flow.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { connect, moveStep } from "../_graph/edits.ts";
import type { ExitRef } from "../_graph/exits.ts";
import { contains } from "../_graph/layout.ts";
import { boxOf, type CanvasNode, diagramOf, type Marks, reusing, type Wire } from "./diagram.ts";
import { messages } from "./messages.ts";
import { EDGE_TYPES, EditableContext, NODE_TYPES } from "./nodes.tsx";
import { Palette } from "./palette.tsx";
import { useCamera } from "./use-camera.ts";
import { useCanvasKeys } from "./use-canvas-keys.ts";

interface CanvasProps {
  /** Another version to look at in place of the draft. It cannot be edited. */
  other?: Flow;
  marks: Marks;
  /** A card was chosen on its own. */
  onOpen(step: string): void;
}

const CONNECTION_LINE = { stroke: "var(--color-accent)", strokeWidth: 2 };
const RENDER_ALL_UP_TO = 150;
// React Flow lets an arrowhead be dragged only when this is given; `dropWire` then does the work.
const allowReconnecting = () => {};

export function Canvas({ other, marks, onOpen }: CanvasProps) {
  const t = useMessages(messages);
  const editor = useEditor();
  const { flow, check, selected, select, edit } = editor;
  const editable = editor.editable && !other;
  const view = useReactFlow<CanvasNode, Wire>();
  const frame = useRef<HTMLDivElement>(null);
  const [adding, setAdding] = useState<ExitRef>();
  const [touch] = useState(() => matchMedia("(pointer: coarse)").matches);

  const laidOut = useMemo(
    () => diagramOf(other ?? flow, other ? checkFlow(other) : check, marks),
    [other, flow, check, marks],
  );
  const diagram = useMemo(() => {
    const isSelected = (node: CanvasNode) => node.type === "card" && selected.includes(node.data.name);
    return { ...laidOut, nodes: laidOut.nodes.map((node) => ({ ...node, selected: isSelected(node) })) };
  }, [laidOut, selected]);
  const [shown, setShown] = useState<{ of: unknown; nodes: CanvasNode[]; edges: Wire[] }>({ ...diagram, of: diagram });
  if (shown.of !== diagram)
    setShown({ of: diagram, nodes: reusing(shown.nodes, diagram.nodes), edges: reusing(shown.edges, diagram.edges) });

  const camera = useCamera(frame, laidOut.nodes, selected, marks);
  const keys = useCanvasKeys({ frame, diagram: laidOut, camera, editable });

  function nodeUnder(event: MouseEvent | TouchEvent, type: CanvasNode["type"], margin: number) {
    const { clientX: x = 0, clientY: y = 0 } = ("changedTouches" in event ? event.changedTouches[0] : event) ?? {};
    const point = view.screenToFlowPosition({ x, y });
    return diagram.nodes.find((node) => node.type === type && contains(boxOf(node), point, margin));
  }

  function dropWire(event: MouseEvent | TouchEvent, { fromNode }: FinalConnectionState) {
    frame.current?.toggleAttribute("data-connecting", false);
    const from = diagram.nodes.find(({ id }) => id === fromNode?.id);
    const to = nodeUnder(event, "card", 8);
    if (from?.type === "exit" && to?.type === "card") edit((draft) => connect(draft, from.data.from, to.data.name));
  }

  // Set on the element itself: a render for each pointer move would cost frames.
  function markDropTarget(id: string | undefined) {
    const [old, next] = [
      frame.current?.querySelector("[data-drop]"),
      id && frame.current?.querySelector(`[data-id="${id}"]`),
    ];
    if (old === next) return;
    old?.toggleAttribute("data-drop", false);
    if (next) next.toggleAttribute("data-drop", true);
  }

  function dropCard(event: MouseEvent | TouchEvent, card: CanvasNode) {
    markDropTarget(undefined);
    setShown((before) => ({ ...before, nodes: reusing(before.nodes, diagram.nodes) }));
    const to = nodeUnder(event, "exit", 16);
    if (card.type === "card" && to?.type === "exit") edit((draft) => moveStep(draft, card.data.name, to.data.from));
  }

  function activate(
    { shiftKey, metaKey, ctrlKey }: { shiftKey: boolean; metaKey: boolean; ctrlKey: boolean },
    node: CanvasNode,
  ) {
    if (node.type === "exit" && editable) setAdding(node.data.from);
    if (node.type !== "card") return;
    const { name } = node.data;
    if (!shiftKey && !metaKey && !ctrlKey) onOpen(name);
    else select(selected.includes(name) ? selected.filter((one) => one !== name) : [...selected, name]);
  }

  return (
    <div className="relative size-full">
      <div
        ref={frame}
        role="application"
        aria-label={t("canvas")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the canvas is one tab stop, and arrow keys move within it.
        tabIndex={0}
        data-canvas
        {...keys}
        className="size-full outline-none"
      >
        <EditableContext value={editable}>
          <ReactFlow
            nodes={shown.nodes}
            edges={shown.edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            role="presentation"
            className="bg-canvas! [&_.dragging]:z-50! [&_.react-flow\_\_node.dragging]:opacity-70"
            onNodesChange={(changes) => setShown((before) => ({ ...before, nodes: changes.applyTo(before.nodes) }))}
            onNodeClick={activate}
            onPaneClick={() => select([])}
            onNodeDrag={(event) => markDropTarget(nodeUnder(event, "exit", 16)?.id)}
            onNodeDragStop={dropCard}
            onConnectStart={() => frame.current?.toggleAttribute("data-connecting", true)}
            onConnectEnd={dropWire}
            onReconnect={editable ? allowReconnecting : undefined}
            nodesDraggable={editable && !touch}
            nodeDragThreshold={6}
            connectionDragThreshold={6}
            connectOnClick={false}
            connectionLineType={ConnectionLineType.Bezier}
            connectionLineStyle={CONNECTION_LINE}
            elementsSelectable={false}
            nodesFocusable={false}
            edgesFocusable={false}
            disableKeyboardA11y
            deleteKeyCode={null}
            selectionKeyCode={null}
            panActivationKeyCode={null}
            panOnScroll
            zoomOnDoubleClick={false}
            minZoom={0.1}
            maxZoom={1.5}
            onlyRenderVisibleElements={shown.nodes.length > RENDER_ALL_UP_TO}
          >
            <Background gap={20} color="var(--color-line-strong)" bgColor="transparent" />
          </ReactFlow>
        </EditableContext>
      </div>
      <div className="absolute top-3 left-3 flex rounded-lg border bg-raised p-0.5 shadow-card">
        <IconButton size="sm" icon={Minus} label={t("zoomOut")} onClick={() => view.zoomOut()} />
        <IconButton size="sm" icon={Plus} label={t("zoomIn")} onClick={() => view.zoomIn()} />
        <IconButton size="sm" icon={Maximize} label={t("fit")} onClick={camera.showAll} />
      </div>
      {adding && <Palette at={adding} onAdded={onOpen} onClose={() => setAdding(undefined)} />}
    </div>
  );
}
