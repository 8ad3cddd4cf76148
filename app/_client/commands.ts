"use client";

import type { LucideIcon } from "lucide-react";
import { useEffect } from "react";
import { useHotkeys } from "./hotkeys.ts";

export interface Command {
  label: string;
  icon?: LucideIcon;
  /** As `useHotkeys` names it. */
  shortcut?: string;
  run(): void;
}

const offered = new Set<Command[]>();

/** Offers a screen's commands in the palette, and binds their keys. */
export function useCommands(commands: Command[]): void {
  useHotkeys(Object.fromEntries(commands.flatMap(({ shortcut, run }) => (shortcut ? [[shortcut, () => run()]] : []))));
  useEffect(() => {
    offered.add(commands);
    return () => void offered.delete(commands);
  }, [commands]);
}

export function offeredCommands(): Command[] {
  return [...offered].flat();
}
