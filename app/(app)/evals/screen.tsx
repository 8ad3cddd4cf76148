"use client";

import { Workflow } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { EmptyState, LinkButton, Loading, Page, PageHeader, ProblemNote, Select, Tabs } from "@/app/_ui/index.ts";
import { Cases } from "./cases.tsx";
import { flowToShow } from "./flow-to-show.ts";
import { useMessages } from "./messages.ts";
import { Runs } from "./runs.tsx";

export function EvalsScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("listFlows", {}, { live: ["flows"] });
  const asked = useSearchParams().get("flow");
  const flows = data?.items ?? [];
  const flow = flowToShow(flows, asked);
  const picker = flows.length > 1 && (
    <Select
      aria-label={t("flow")}
      className="w-56"
      value={flow?.id}
      onValue={(value) => history.replaceState(null, "", `?flow=${value}`)}
    >
      {flows.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
  return (
    <Page wide>
      <PageHeader title={t("title")} description={t("description")} actions={picker} />
      <ProblemNote problem={problem} />
      {flow && <FlowEvals key={flow.id} flowId={flow.id} unpublished={flow.unpublished} />}
      {data && !flow && (
        <EmptyState icon={Workflow} help="reference/evals" title={t("noFlow")}>
          <LinkButton href="/flows">{t("toFlows")}</LinkButton>
        </EmptyState>
      )}
    </Page>
  );
}

function FlowEvals({ flowId, unpublished }: { flowId: string; unpublished: boolean }) {
  const t = useMessages();
  const { data, problem } = useOperation("listCases", { flowId, limit: 1 }, { live: ["progress"] });
  const [tab, setTab] = useState<"runs" | "cases">();
  if (!data) return <Loading problem={problem} />;
  if (!tab) setTab(data.total > 0 ? "runs" : "cases");
  return (
    <Tabs
      label={t("title")}
      tabs={[
        { value: "runs", label: t("tab.runs") },
        { value: "cases", label: t("tab.cases"), count: data.total },
      ]}
      value={tab ?? "runs"}
      onValueChange={(chosen: "runs" | "cases") => setTab(chosen)}
      panelClassName="flex flex-col gap-5 pt-5"
    >
      {tab === "cases" ? (
        <Cases flowId={flowId} />
      ) : (
        <Runs flowId={flowId} cases={data.total} unpublished={unpublished} />
      )}
    </Tabs>
  );
}
