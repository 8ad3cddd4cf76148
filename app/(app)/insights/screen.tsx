"use client";

import { useSearchParams } from "next/navigation";
import { useOperation } from "@/app/_client/index.ts";
import { Page, PageHeader, Tabs } from "@/app/_ui/index.ts";
import { Earned } from "./_earned/earned.tsx";
import { Overview } from "./_overview/overview.tsx";
import { Proposals } from "./_proposals/proposals.tsx";
import { Team } from "./_team/team.tsx";
import { useMessages } from "./messages.ts";

const SCREENS = { overview: Overview, team: Team, proposals: Proposals, earned: Earned };
const TABS = ["overview", "team", "proposals", "earned"] as const;

export function InsightsScreen() {
  const t = useMessages();
  const asked = useSearchParams().get("tab");
  const tab = TABS.find((name) => name === asked) ?? "overview";
  const proposals = useOperation("listProposals", { status: "all" }, { live: ["progress"] }).data?.items;
  const templates = useOperation("listEarnedSending", {}, { live: ["flows", "settings"] }).data?.items;
  const offers = {
    overview: 0,
    team: 0,
    proposals: proposals?.filter(({ status }) => status === "open").length,
    earned: templates?.flatMap(({ rungs }) => rungs).filter(({ status }) => status === "ready").length,
  };
  const Screen = SCREENS[tab];
  return (
    <Page wide>
      <PageHeader title={t("title")} description={t("description")} />
      <Tabs
        label={t("title")}
        tabs={TABS.map((value) => ({ value, label: t(`tab.${value}`), count: offers[value] || undefined }))}
        value={tab}
        onValueChange={(chosen) => history.replaceState(null, "", `?tab=${chosen}`)}
        panelClassName="flex flex-col gap-4 pt-5"
      >
        <Screen />
      </Tabs>
    </Page>
  );
}
