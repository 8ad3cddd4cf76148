import type { Flow } from "#engine/flow/flow.ts";
import type { OutputOf } from "@/app/_client/index.ts";
import type { Marks } from "../_canvas/diagram.ts";

export type Tool = "try" | "run" | "replay" | "versions" | "suggestion";

/** What the open tool lays over the canvas. */
export interface Overlay extends Pick<Marks, "path" | "changes"> {
  /** A published version, shown in place of the draft. */
  version?: { number: number; definition: Flow };
}

export interface ToolProps {
  show(overlay: Overlay | undefined): void;
  onClose(): void;
}

export type Said = OutputOf<"sayFlowChange"> & { before: Flow };
