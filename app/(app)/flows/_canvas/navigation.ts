import type { Viewport } from "@xyflow/react";
import type { Box } from "../_graph/layout.ts";
import { boxOf, type CanvasNode, type Wire } from "./diagram.ts";

interface Size {
  width: number;
  height: number;
}

const MARGIN = 32;

/** Up and down follow the wires; left and right stay in the row. */
export function neighbour(nodes: CanvasNode[], edges: Wire[], from: CanvasNode, key: string): CanvasNode | undefined {
  const offset = (node: CanvasNode) => node.position.x - from.position.x;
  const nearest = (fits: (node: CanvasNode) => boolean, distance: (node: CanvasNode) => number) =>
    nodes.filter((node) => node.type !== "start" && fits(node)).sort((a, b) => distance(a) - distance(b))[0];
  const level = ({ type, position, height = 0 }: CanvasNode) => position.y + (type === "exit" ? height : 0);
  const inRow = (node: CanvasNode) => node.type === from.type && level(node) === level(from);
  const above = edges.filter(({ target }) => target === from.id).map(({ source }) => source);
  const below = edges.filter(({ source }) => source === from.id).map(({ target }) => target);
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const side = key === "ArrowLeft" ? -1 : 1;
    return nearest(
      (node) => inRow(node) && offset(node) * side > 0,
      (node) => offset(node) * side,
    );
  }
  if (key === "ArrowUp")
    return nearest(
      ({ id }) => above.includes(id),
      (node) => Math.abs(offset(node)),
    );
  return key === "ArrowDown" ? nearest(({ id }) => below.includes(id), offset) : undefined;
}

/** All of these nodes, or else, if that would be smaller than `least`, their top around the first of them. */
export function framing(nodes: CanvasNode[], { width, height }: Size, least: number): Viewport {
  const boxes = nodes.map(boxOf);
  const [left, top] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  const [wide, tall] = [(width - 2 * MARGIN) / (right - left), (height - 4 * MARGIN) / (bottom - top)];
  const zoom = Math.max(least, Math.min(1, wide, tall));
  const [first] = boxes;
  const centre = zoom > wide && first ? first.x + first.width / 2 : (left + right) / 2;
  // At full size a flow starts at the top, with room to grow. One that had to shrink sits in the middle.
  const above = zoom < 1 ? Math.max(MARGIN, (height - (bottom - top) * zoom) / 2 - MARGIN) : MARGIN;
  return { x: width / 2 - centre * zoom, y: above - top * zoom, zoom };
}

/** The least panning that brings a box into sight. */
export function revealing(box: Box, { x, y, zoom }: Viewport, { width, height }: Size): Viewport {
  const shift = (offset: number, start: number, length: number, room: number) =>
    Math.max(MARGIN - start * zoom, Math.min(offset, room - MARGIN - (start + length) * zoom));
  return { x: shift(x, box.x, box.width, width), y: shift(y, box.y, box.height, height), zoom };
}
