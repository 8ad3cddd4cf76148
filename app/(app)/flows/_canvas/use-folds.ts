import { useMemo, useState } from "react";
import { drawnAt } from "#engine/flow/calls.ts";
import type { Flow } from "#engine/flow/flow.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { foldsOf } from "../_graph/folds.ts";
import type { ExitNode, Marks } from "./diagram.ts";

/** The branches that this person has folded. One opens by itself while it holds the open step, a mail's path or a change. */
export function useFolds(flow: Flow, { path, changes }: Marks) {
  const { selected, select } = useEditor();
  const [folded, setFolded] = useState<string[]>([]);
  const sought = folded.length > 0 ? selected : undefined;
  const folds = useMemo(
    () =>
      foldsOf(flow, folded, [
        ...(sought ?? []),
        ...(path ?? []).map(({ step }) => drawnAt(flow, step).step),
        ...(changes?.keys() ?? []),
      ]),
    [flow, folded, sought, path, changes],
  );

  /** Folds these branches, or opens them if any is folded. */
  function toggle(exits: ExitNode[]) {
    const heads = exits.flatMap(({ data }) => data.head ?? []);
    const others = folded.filter((head) => !heads.includes(head));
    if (heads.some((head) => folds.has(head))) return setFolded(others);
    setFolded([...others, ...heads]);
    const hidden = [...foldsOf(flow, [...others, ...heads]).values()].flat();
    if (selected.some((name) => hidden.includes(name))) select([]);
  }

  return { folds, toggle };
}
