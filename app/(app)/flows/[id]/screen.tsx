"use client";

import { useParams } from "next/navigation";
import { useHydrated, useOperation } from "@/app/_client/index.ts";
import { Loading, Page } from "@/app/_ui/index.ts";
import { EditorProvider } from "../_editor/editor-state.tsx";
import { GoneNote } from "../_editor/gone.tsx";
import { useKeptCopy } from "../_editor/use-draft.ts";
import { Workspace } from "../_editor/workspace.tsx";

export function FlowScreen() {
  const { id } = useParams<{ id: string }>();
  const { data, problem } = useOperation("getFlow", { id }, { live: ["flows", "mailboxes"] });
  const gone = problem?.code === "not-found";
  const { copy } = useKeptCopy(id);
  const kept = useHydrated() && gone && !data && copy();
  if (kept)
    return (
      <Page>
        <GoneNote id={id} flow={kept} />
      </Page>
    );
  if (!data)
    return (
      <Page>
        <Loading problem={problem} />
      </Page>
    );
  return (
    <EditorProvider key={id} info={data} gone={gone}>
      <Workspace />
    </EditorProvider>
  );
}
