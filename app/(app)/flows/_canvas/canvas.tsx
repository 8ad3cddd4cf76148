import { toggled } from "@/app/_ui/index.ts";
import "@xyflow/react/base.css";
import { ConnectionLineType, ReactFlow, useReactFlow, useViewportStore } from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { type CSSProperties, type MouseEvent, useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import { checkFlow } from "#engine/flow/check.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { IconButton } from "@/app/_ui/index.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import type { ExitRef } from "../_graph/exits.ts";
import { type CanvasNode, diagramOf, type Marks, reusing, type Wire } from "./diagram.ts";
import { useMessages } from "./messages.ts";
import { EDGE_TYPES, NODE_TYPES } from "./nodes.tsx";
import { Palette } from "./palette.tsx";
import { CanvasMode, OVERVIEW, READABLE } from "./shared.tsx";
import { FARTHEST, useCamera } from "./use-camera.ts";
import { useCanvasKeys } from "./use-canvas-keys.ts";
import { useDragging } from "./use-dragging.ts";
import { useFolds } from "./use-folds.ts";

interface CanvasProps {
  /** Another version to look at in place of the draft. It cannot be edited. */
  other?: Flow;
  marks: Marks;
  /** A card was chosen on its own. */
  onOpen(step: string): void;
}

const CONNECTION_LINE = { stroke: "var(--color-accent)", strokeWidth: 2 };
/** React Flow's hints are in English, and about keys that are switched off here. */
const NO_KEY_HINTS = {
  "node.a11yDescription.default": "",
  "node.a11yDescription.keyboardDisabled": "",
  "edge.a11yDescription.default": "",
};
/** Its own link has an English name that cannot be changed. */
const OWN_CREDIT = { hideAttribution: true };
const RENDER_ALL_UP_TO = 150;

export function Canvas({ other, marks, onOpen }: CanvasProps) {
  const t = useMessages();
  const editor = useEditor();
  const { flow, check, selected, select } = editor;
  const editable = editor.editable && !other;
  const view = useReactFlow<CanvasNode, Wire>();
  const far = useViewportStore(({ transform: [, , zoom] }) => zoom < OVERVIEW);
  // In steps, so that zooming seldom lays the texts out again.
  const unzoom = useViewportStore(({ transform: [, , zoom] }) =>
    zoom >= READABLE || zoom < OVERVIEW ? 1 : Math.round(5 / zoom) / 5,
  );
  const overview = unzoom > 1;
  const mode = useMemo(() => ({ editable, overview, far }), [editable, overview, far]);
  const frame = useRef<HTMLDivElement>(null);
  const [adding, setAdding] = useState<ExitRef>();
  const [touch] = useState(() => matchMedia("(pointer: coarse)").matches);

  const { folds, toggle } = useFolds(other ?? flow, marks);
  const laidOut = useMemo(
    () => diagramOf(other ?? flow, other ? checkFlow(other) : check, marks, editable, folds),
    [other, flow, check, marks, editable, folds],
  );
  const diagram = useMemo(() => {
    const isSelected = (node: CanvasNode) => node.type === "card" && selected.includes(node.data.name);
    return { ...laidOut, nodes: laidOut.nodes.map((node) => ({ ...node, selected: isSelected(node) })) };
  }, [laidOut, selected]);
  const [shown, setShown] = useState<{ of: unknown; nodes: CanvasNode[]; edges: Wire[] }>({ ...diagram, of: diagram });
  if (shown.of !== diagram)
    setShown({ of: diagram, nodes: reusing(shown.nodes, diagram.nodes), edges: reusing(shown.edges, diagram.edges) });

  const camera = useCamera(frame, laidOut.nodes, selected, marks);
  const keys = useCanvasKeys({ frame, diagram: laidOut, camera, editable, onFold: toggle });

  // From afar most cards are in sight anyway, and adding and removing those at the edges costs more than it saves.
  const culling = !far && laidOut.nodes.length > RENDER_ALL_UP_TO;
  const dragging = useDragging(frame, laidOut.nodes);

  function activate({ shiftKey, metaKey, ctrlKey, target }: MouseEvent, node: CanvasNode) {
    if (node.type === "exit" && target instanceof Element && target.closest("[data-fold]")) return toggle([node]);
    if (node.type === "exit" && editable) setAdding(node.data.from);
    if (node.type !== "card") return;
    const { name } = node.data;
    if (!shiftKey && !metaKey && !ctrlKey) onOpen(name);
    else select(toggled(selected, name));
  }

  // A new handler would render every node again, on each keystroke in a form.
  const latest = useRef(activate);
  useLayoutEffect(() => {
    latest.current = activate;
  });
  const onNodeClick = useCallback<typeof activate>((event, node) => latest.current(event, node), []);

  return (
    <div className="relative size-full">
      <div
        ref={frame}
        role="application"
        aria-label={t("canvas")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the canvas is one tab stop, and arrow keys move within it.
        tabIndex={0}
        data-canvas
        style={{ "--unzoom": unzoom } as CSSProperties}
        {...keys}
        className="size-full outline-none"
      >
        <CanvasMode value={mode}>
          <ReactFlow
            nodes={shown.nodes}
            edges={shown.edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            role="presentation"
            ariaLabelConfig={NO_KEY_HINTS}
            proOptions={OWN_CREDIT}
            className="bg-canvas! [&_[data-id].dragging]:z-50! [&_[data-id].dragging]:opacity-70 [&_[data-id].dragging]:will-change-transform"
            onNodeClick={onNodeClick}
            onPaneClick={() => select([])}
            {...dragging}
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
            minZoom={FARTHEST}
            maxZoom={1.5}
            onlyRenderVisibleElements={culling}
          />
        </CanvasMode>
      </div>
      <div className="absolute top-3 left-3 flex rounded-lg border bg-raised p-0.5 shadow-card">
        <IconButton
          size="sm"
          icon={Minus}
          className="max-md:hidden"
          label={t("zoomOut")}
          onClick={() => view.zoomOut()}
        />
        <IconButton size="sm" icon={Plus} className="max-md:hidden" label={t("zoomIn")} onClick={() => view.zoomIn()} />
        <IconButton size="sm" icon={Maximize} label={t("fit")} onClick={camera.showAll} />
      </div>
      <a
        href="https://reactflow.dev"
        target="_blank"
        rel="noreferrer"
        className="absolute right-1 bottom-0.5 text-[10px] text-muted max-md:hidden"
      >
        {t("credit")}
      </a>
      {adding && <Palette at={adding} onAdded={onOpen} onClose={() => setAdding(undefined)} />}
    </div>
  );
}
