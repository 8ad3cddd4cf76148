import { useEffect, useState, useSyncExternalStore } from "react";
import { z } from "zod";
import { flowOutline } from "#engine/flow/flow.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { call, useViewer } from "@/app/_client/index.ts";
import { type DraftState, isUnsaved, openDraft, type Stored } from "./draft.ts";

const leftOver = z.object({
  stored: z.object({ revision: z.number(), definition: flowOutline }),
  unsaved: flowOutline,
});

/** Ties a draft to the page: the server's news come in, and unsaved edits outlive a closed tab or a lost connection. */
export function useDraft(id: string, latest: Stored, gone: boolean) {
  const viewer = useViewer();
  const { key } = useKeptCopy(id);
  const [draft] = useState(() =>
    openDraft({
      author: viewer.name,
      stored: latest,
      ...recall(key),
      send: (edit) => call("saveFlowDraft", { id, ...edit }, { signal: AbortSignal.timeout(30_000) }),
    }),
  );

  useEffect(() => draft.receive(latest), [draft, latest]);

  // Once the flow is deleted, what was saved is unsaved too.
  useEffect(() => {
    if (!gone) return;
    const keep = () => remember(key, draft.state(), true);
    keep();
    return draft.subscribe(keep);
  }, [draft, key, gone]);

  useEffect(() => {
    const warn = (event: Event) => {
      if (!isUnsaved(draft.state())) return;
      void draft.save();
      event.preventDefault();
    };
    // It stays subscribed after the page is left, until the last save has cleared the copy.
    let wasUnsaved = isUnsaved(draft.state());
    draft.subscribe(() => {
      const unsaved = isUnsaved(draft.state());
      if (!isGone(draft.state()) && (unsaved || wasUnsaved)) remember(key, draft.state());
      wasUnsaved = unsaved;
    });
    void draft.save();
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      void draft.save();
    };
  }, [draft, key]);

  // The server's HTML knows nothing of unsaved edits that this browser has kept.
  const [served] = useState(() => ({ ...draft.state(), flow: latest.definition, stored: latest }));
  return { draft, state: useSyncExternalStore(draft.subscribe, draft.state, () => served) };
}

/** What this browser holds of a flow that the server does not. */
export function useKeptCopy(id: string) {
  const key = `unsaved-flow:${useViewer().id}:${id}`;
  return { key, copy: () => recall(key)?.unsaved, forget: () => remember(key, undefined) };
}

/** A save that finds no flow changes nothing in the copy, and must not bring back one that has been saved as new. */
function isGone({ failure }: DraftState): boolean {
  return isSortroomError(failure) && failure.kind === "missing";
}

function recall(key: string) {
  try {
    return leftOver.parse(JSON.parse(localStorage.getItem(key) ?? ""));
  } catch {
    return undefined;
  }
}

function remember(key: string, state: DraftState | undefined, evenIfSaved = false): void {
  try {
    if (state && (evenIfSaved || isUnsaved(state)))
      localStorage.setItem(key, JSON.stringify({ stored: state.stored, unsaved: state.flow }));
    else localStorage.removeItem(key);
  } catch {
    // Storage that is full or switched off leaves the warning on closing the tab as the only guard.
  }
}
