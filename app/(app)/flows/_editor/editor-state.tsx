import { useSearchParams } from "next/navigation";
import { createContext, type ReactNode, useContext, useMemo, useState } from "react";
import { drawnAt } from "#engine/flow/calls.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { keepHandOver } from "#engine/flow/hand-over.ts";
import { type OutputOf, problemOf, useOperation, useViewer } from "@/app/_client/index.ts";
import { usePhrase } from "@/app/_i18n/index.ts";
import { toast } from "@/app/_ui/index.ts";
import { type Fragment, insertSteps, removeSteps } from "../_graph/edits.ts";
import { type ExitRef, stepNamed } from "../_graph/exits.ts";
import { isUnsaved } from "./draft.ts";
import { useMessages } from "./messages.ts";
import { useDraft } from "./use-draft.ts";

export type FlowInfo = OutputOf<"getFlow">;
export type Editor = ReturnType<typeof useEditorState>;

const EditorContext = createContext<Editor | null>(null);

/**
 * The open flow and all that can be done to it. `edit` changes it at once and saves soon after; `save` resolves when
 * the server has it. `edit` keeps the hand-over to a person, which `putBack`, for a return to what was, leaves alone.
 * `changeOnServer` saves, runs an operation that answers with the new draft, and shows that.
 */
export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error("useEditor needs an EditorProvider above it.");
  return editor;
}

export function EditorProvider({ info, gone, children }: { info: FlowInfo; gone: boolean; children: ReactNode }) {
  return <EditorContext value={useEditorState(info, gone)}>{children}</EditorContext>;
}

function useEditorState(info: FlowInfo, gone: boolean) {
  const { id } = info;
  const t = useMessages();
  const phrase = usePhrase();
  const { draft, state } = useDraft(id, info, gone);
  const { flow, conflicts, failure } = state;
  const { data: resources } = useOperation("flowResources", { id }, { live: ["flows", "settings"] });
  const check = useMemo(() => checkFlow(flow, resources), [flow, resources]);
  const [copied, setCopied] = useState<Fragment>();
  const [chosen, select] = useState(
    useSearchParams()
      .getAll("step")
      .map((name) => drawnAt(flow, name).step),
  );
  const selected = useMemo(() => chosen.filter((name) => stepNamed(flow, name)), [chosen, flow]);

  // Whoever is typing in a step that clashes goes on in their own copy of it.
  const [known, setKnown] = useState(conflicts);
  if (known !== conflicts) {
    setKnown(conflicts);
    const clash = conflicts.find((one) => one.type === "step" && one.step === chosen[0] && !known.includes(one));
    if (clash?.type === "step") select([clash.copy]);
  }

  const { edit: putBack, save, undo, redo, settle, changeOnServer } = draft;
  const edit: typeof putBack = (change, key) => putBack((before) => keepHandOver(before, change(before), phrase), key);
  return {
    ...{ id, info, gone, flow, check, resources, conflicts, selected, copied },
    ...{ edit, putBack, save, undo, redo, settle, changeOnServer, select, setCopied },
    editable: useViewer().can("design") && info.changeable,
    revision: state.stored.revision,
    unsaved: isUnsaved(state),
    saveProblem: failure ? problemOf(failure) : undefined,
    canUndo: state.past.length > 0,
    canRedo: state.future.length > 0,
    /** Returns the names that the steps got. */
    insert(at: ExitRef | undefined, steps: Fragment): string[] {
      const { flow: grown, names } = insertSteps(draft.state().flow, at, steps);
      edit(() => grown);
      select(names);
      return names;
    },
    remove(names: string[]) {
      const rest = removeSteps(draft.state().flow, names);
      edit(() => rest);
      if (Object.keys(draft.state().flow.steps).some((name) => !stepNamed(rest, name))) toast(t("step.stillToPerson"));
      select([]);
    },
  };
}
