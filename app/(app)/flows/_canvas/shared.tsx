import { Handle, Position } from "@xyflow/react";
import { createContext } from "react";

/** Below this zoom a card's sentence cannot be read. */
export const READABLE = 0.7;
/** Down to this zoom, names and labels keep their size on the screen. */
export const OVERVIEW = 0.27;

/** In the `overview` a card shows only its name. From `far`, only outlines and names are drawn. */
export const CanvasMode = createContext({ editable: false, overview: false, far: false });

/** Undoes the canvas's zoom, so that what is inside keeps its size. */
export const UNZOOMED = "[zoom:var(--unzoom)]";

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
