"use client";

import { Plus, Upload, Workflow } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { toBase64, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, EmptyState, Page, PageHeader, ProblemNote, pickFile } from "@/app/_ui/index.ts";
import { useImportNotes } from "./_files/import-notes.ts";
import { FlowRow } from "./_list/flow-row.tsx";
import { useMessages } from "./_list/messages.ts";
import { NewFlowDialog } from "./_list/new-flow.tsx";

export function FlowsScreen() {
  const t = useMessages();
  const router = useRouter();
  const { can } = useViewer();
  const { data, problem } = useOperation("listFlows", {}, { live: ["flows", "mailboxes"] });
  const importing = useAction("importFlow", { inline: true });
  const showNotes = useImportNotes();
  const [creating, setCreating] = useState(false);

  async function importFile(file: File) {
    const flow = await importing.run({ file: await toBase64(file) });
    if (!flow) return;
    showNotes(flow);
    router.push(`/flows/${flow.id}`);
  }

  const actions = can("design") && (
    <>
      <Button icon={Upload} pending={importing.pending} onClick={() => pickFile(importFile)}>
        {t("import")}
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
        {t("new")}
      </Button>
    </>
  );
  return (
    <Page className="max-w-4xl">
      <PageHeader title={t("title")} description={t("description")} actions={actions} />
      <ProblemNote problem={problem ?? importing.problem} />
      {data?.items.length === 0 && (
        <EmptyState
          icon={Workflow}
          help="guide/5-flows"
          title={t("empty")}
          description={t("emptyHint")}
          className="rounded-xl border border-dashed"
        />
      )}
      <ul className="divide-y rounded-xl border shadow-card empty:hidden">
        {data?.items.map((flow) => (
          <FlowRow key={flow.id} flow={flow} />
        ))}
      </ul>
      {creating && <NewFlowDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}
