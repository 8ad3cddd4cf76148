"use client";

import { useParams } from "next/navigation";
import { useOperation } from "@/app/_client/index.ts";
import { Loading, Page, ProblemNote } from "@/app/_ui/index.ts";
import { EditorProvider } from "../_editor/editor-state.tsx";
import { Workspace } from "../_editor/workspace.tsx";

export function FlowScreen() {
  const { id } = useParams<{ id: string }>();
  const { data, problem } = useOperation("getFlow", { id }, { live: ["flows", "mailboxes"] });
  if (!data) return <Page>{problem ? <ProblemNote problem={problem} /> : <Loading />}</Page>;
  return (
    <EditorProvider key={id} info={data}>
      <Workspace />
    </EditorProvider>
  );
}
