import { Handle, Position } from "@xyflow/react";
import { createContext } from "react";

/** `far` is true when the canvas is zoomed out too far to read, and only outlines and names are drawn. */
export const CanvasMode = createContext({ editable: false, far: false });

/** Where a wire ends. It cannot be seen or grabbed. */
export function Anchor({ type }: { type: "source" | "target" }) {
  const position = type === "source" ? Position.Bottom : Position.Top;
  return (
    <Handle
      type={type}
      position={position}
      isConnectable={false}
      className="invisible transform-none! size-0 min-h-0! min-w-0!"
    />
  );
}
