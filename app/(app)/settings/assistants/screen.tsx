"use client";

import { Bot } from "lucide-react";
import { useOperation } from "@/app/_client/index.ts";
import { Card, CopyText, EmptyState, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { ConnectionCard } from "./connection.tsx";
import { useMessages } from "./messages.ts";

export function AssistantsScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("listAssistants", {}, { live: ["accounts"], refetchInterval: 10_000 });
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} />
      <ProblemNote problem={problem} />
      {data && (
        <Card title={t("connect")} description={t("connectHelp")}>
          <CopyText text={data.url} />
          {!data.url.startsWith("https:") && <p className="mt-3 text-muted text-sm">{t("localOnly")}</p>}
        </Card>
      )}
      {data?.items.map((connection) => (
        <ConnectionCard key={connection.id} connection={connection} />
      ))}
      {data?.items.length === 0 && (
        <EmptyState icon={Bot} help="reference/assistants" title={t("none")} description={t("noneHelp")} />
      )}
    </>
  );
}
