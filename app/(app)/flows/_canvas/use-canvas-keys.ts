import { useReactFlow } from "@xyflow/react";
import { type FocusEvent, type KeyboardEvent, type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { type Flow, flowInFile } from "#engine/flow/flow.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { copySteps, type Fragment } from "../_graph/edits.ts";
import { onwardExit, START, stepNamed } from "../_graph/exits.ts";
import { type CanvasNode, cardId, type ExitNode, exitId, type Wire } from "./diagram.ts";
import { neighbour } from "./navigation.ts";
import type { Camera } from "./use-camera.ts";

interface Options {
  frame: RefObject<HTMLElement | null>;
  diagram: { nodes: CanvasNode[]; edges: Wire[] };
  camera: Camera;
  editable: boolean;
  onFold(exits: ExitNode[]): void;
}

/** Moving about, deleting and the clipboard. Each acts on the card or the plus that has the focus. */
export function useCanvasKeys({ frame, diagram: { nodes, edges }, camera, editable, onFold }: Options) {
  const { flow, selected, insert, remove, setCopied } = useEditor();
  const view = useReactFlow();
  const last = useRef<string>(undefined);
  const nodeWith = (id: string | undefined) => nodes.find((node) => node.id === id);
  // The handle around a plus has a `data-id` of its own.
  const focused = () => nodeWith(document.activeElement?.closest<HTMLElement>(".react-flow__node")?.dataset.id);

  async function focus(node: CanvasNode | undefined) {
    if (!node) return;
    const button = () => frame.current?.querySelector<HTMLElement>(`[data-id="${node.id}"] button:not([data-label])`);
    camera.reveal(node);
    // A card that was out of sight is rendered only now.
    if (!button()) await new Promise(requestAnimationFrame);
    button()?.focus({ preventScroll: true });
  }

  // A canvas that cannot be edited has no plus buttons to stop at.
  function next(from: CanvasNode, key: string): CanvasNode | undefined {
    if (editable || key === "ArrowLeft" || key === "ArrowRight") return neighbour(nodes, edges, from, key);
    const wired = edges.filter(({ source }) => edges.some(({ target }) => target === source));
    const direct = wired.map((edge) => ({ ...edge, source: edge.source.replace(/\/.*/, "") }));
    return neighbour(
      nodes.filter(({ type }) => type === "card"),
      direct,
      from,
      key,
    );
  }

  function chosenSteps(): string[] {
    const node = focused();
    if (node?.type === "exit") return [];
    return node?.type === "card" && !selected.includes(node.data.name) ? [node.data.name] : selected;
  }

  function removeChosen() {
    const [node, steps] = [focused(), chosenSteps()];
    if (steps.length === 0) return;
    void focus(node && neighbour(nodes, edges, node, "ArrowUp"));
    remove(steps);
  }

  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    if (!editable || !frame.current?.contains(document.activeElement)) return;
    if (event.type === "paste") {
      const steps = fragmentIn(event.clipboardData?.getData("text/plain") ?? "");
      if (steps) insert(placeFor(flow, focused()), steps);
      return;
    }
    if (chosenSteps().length === 0) return;
    const steps = copySteps(flow, chosenSteps());
    event.preventDefault();
    event.clipboardData?.setData("text/plain", JSON.stringify({ ...flow, ...steps }, null, 2));
    setCopied(steps);
    if (event.type === "cut") removeChosen();
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const) document.addEventListener(type, onClipboard, listening);
    return () => listening.abort();
  }, []);

  return {
    onFocus({ target, currentTarget, relatedTarget }: FocusEvent<HTMLElement>) {
      if (target !== currentTarget) last.current = focused()?.id;
      else if (target.matches(":focus-visible") && !currentTarget.contains(relatedTarget)) {
        const wanted = [selected[0] && cardId(selected[0]), last.current, cardId(flow.start), exitId(START)];
        void focus(wanted.map(nodeWith).find(Boolean));
      }
    },
    onKeyDown(event: KeyboardEvent) {
      const { key } = event;
      if (event.metaKey || event.ctrlKey || event.altKey) return;
      const node = focused();
      if (key.startsWith("Arrow"))
        void focus(node ? next(node, key) : (nodeWith(cardId(flow.start)) ?? nodeWith(exitId(START))));
      else if (editable && (key === "Delete" || key === "Backspace")) removeChosen();
      else if (key === "+" || key === "=") void view.zoomIn();
      else if (key === "-") void view.zoomOut();
      else if (key.toLowerCase() === "f" && node) onFold(branchesAt(node, nodes));
      else if (key === "0") camera.showAll();
      else return;
      event.preventDefault();
    },
  };
}

function branchesAt(node: CanvasNode, nodes: CanvasNode[]): ExitNode[] {
  const exits = nodes.filter((one) => one.type === "exit");
  return exits.filter(({ id, data }) => id === node.id || cardId(data.from.step) === node.id);
}

/** Pasted steps go into the plus that has the focus, or after the card that has it. */
function placeFor(flow: Flow, node: CanvasNode | undefined) {
  if (node?.type === "exit") return node.data.from;
  if (node?.type !== "card") return flow.start ? undefined : START;
  const exit = onwardExit(stepNamed(flow, node.data.name));
  return exit && { step: node.data.name, outcome: exit.outcome };
}

/** The clipboard holds copied steps as a flow file, so they can go to another flow or another installation. */
function fragmentIn(text: string): Fragment | undefined {
  try {
    return flowInFile.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
