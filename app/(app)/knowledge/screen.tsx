"use client";

import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { Page, PageHeader, Tabs } from "@/app/_ui/index.ts";
import { Documents } from "./documents.tsx";
import { Memories } from "./memories.tsx";
import { useMessages } from "./messages.ts";
import { Skills } from "./skills.tsx";

const TABS = ["documents", "memory", "skills"] as const;

export function KnowledgeScreen() {
  const t = useMessages();
  const asked = useSearchParams().get("tab");
  const [tab, setTab] = useState(TABS.find((name) => name === asked) ?? "documents");
  const drafts = useOperation("listKnowledgeDrafts", {}, { live: ["progress"] });
  const proposed = useOperation("listMemories", { status: "proposed", limit: 1 }, { live: ["progress"] });
  const waiting = { documents: drafts.data?.items.length, memory: proposed.data?.total, skills: 0 };
  return (
    <Page>
      <PageHeader title={t("title")} description={t("description")} />
      <Tabs
        label={t("title")}
        tabs={TABS.map((value) => ({ value, label: t(`tab.${value}`), count: waiting[value] || undefined }))}
        value={tab}
        onValueChange={(chosen) => {
          setTab(chosen);
          history.replaceState(null, "", `?tab=${chosen}`);
        }}
        panelClassName="flex flex-col gap-4 pt-5"
      >
        {tab === "documents" && <Documents drafts={drafts.data?.items ?? []} />}
        {tab === "memory" && <Memories />}
        {tab === "skills" && <Skills />}
      </Tabs>
    </Page>
  );
}
