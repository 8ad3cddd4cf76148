import { withFirstData } from "@/app/_server/first-data.tsx";
import { InsightsScreen } from "./screen.tsx";

export default withFirstData(InsightsScreen, (read, { tab = "overview" }) =>
  Promise.all([
    read("listProposals", { status: "all" }),
    tab === "earned" && read("listEarnedSending", {}),
    read("listMailboxes", {}),
    tab === "proposals" && read("listTopics", {}),
    tab === "team" && read("getTeamReport", { days: 30 }),
    tab === "overview" && read("getInsights", { days: 30, series: true }),
  ]),
);
