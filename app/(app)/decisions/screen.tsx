"use client";

import { Signpost } from "lucide-react";
import { useState } from "react";
import { cn, EmptyState, LinkButton, Loading, Note, Page, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { useCounting } from "../insights/use-counting.ts";
import { type View, ViewChoice } from "../insights/view-choice.tsx";
import { useMessages } from "./messages.ts";
import { Legend } from "./route-bar.tsx";
import { COLUMNS, Row } from "./row.tsx";
import { SwitchDialog, type Wish } from "./switch.tsx";
import type { Flow } from "./topic.ts";

export function DecisionsScreen() {
  const t = useMessages();
  const [view, setView] = useState<View>({ days: 30 });
  const [wish, setWish] = useState<Wish>();
  const { report: data, problem, loading, behind } = useCounting("listDecisions", view, ["flows", "settings"]);
  const sorts = (data?.flows ?? []).flatMap((flow) =>
    [...new Set(flow.topics.map(({ step }) => step))].map((step) => ({ flow, step })),
  );

  return (
    <Page wide className="gap-4">
      <PageHeader title={t("title")} description={t("description")} />
      <div className="flex flex-wrap items-center gap-2">
        <ViewChoice view={view} onChange={setView} behind={behind} />
        {sorts.length > 0 && <Legend />}
      </div>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      {data?.sample && sorts.length > 0 && <Note tone="accent">{t("sample")}</Note>}
      {data && sorts.length === 0 && (
        <EmptyState icon={Signpost} help="guide/4-deciding" title={t("empty.title")} description={t("empty.body")}>
          <LinkButton href="/flows">{t("empty.action")}</LinkButton>
        </EmptyState>
      )}
      {sorts.map(({ flow, step }) => (
        <Topics key={`${flow.id} ${step}`} flow={flow} step={step} view={view} onSwitch={setWish} />
      ))}
      {wish && <SwitchDialog {...wish} onClose={() => setWish(undefined)} />}
    </Page>
  );
}

const HEADINGS = [
  ["topic", "pl-4"],
  ["mails", "text-right"],
  ["routes", "pl-2"],
  ["changed", "text-right"],
  ["cost", "text-right"],
  ["time", "text-right"],
  ["switch", "pl-2"],
] as const;

/** One Sort step's topics, the busiest first and "none of these" last. */
function Topics({ flow, step, view, onSwitch }: { flow: Flow; step: string; view: View; onSwitch(wish: Wish): void }) {
  const t = useMessages();
  const topics = flow.topics
    .filter((topic) => topic.step === step)
    .sort((a, b) => Number(a.category === null) - Number(b.category === null) || b.mails - a.mails);
  return (
    <section className="@container rounded-xl border bg-surface shadow-card">
      <h2 className="wrap-anywhere px-4 pt-3.5 pb-3 font-semibold">
        {flow.name} <span className="font-normal text-muted">› {step}</span>
      </h2>
      <div
        aria-hidden
        className={cn(COLUMNS, "@max-4xl:hidden border-t bg-canvas px-4 py-2 font-medium text-muted text-xs")}
      >
        {HEADINGS.map(([name, look]) => (
          <span key={name} className={look}>
            {t(`column.${name}`)}
          </span>
        ))}
      </div>
      <ul>
        {topics.map((topic) => (
          <Row key={topic.category ?? ""} flow={flow} topic={topic} view={view} onSwitch={onSwitch} />
        ))}
      </ul>
    </section>
  );
}
