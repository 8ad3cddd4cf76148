import { withFirstData } from "@/app/_server/first-data.tsx";
import { RunScreen } from "./screen.tsx";

export default withFirstData(RunScreen, (read, { id: runId = "" }) =>
  Promise.all([read("getRunTimeline", { runId }), read("getRunTrial", { runId })]),
);
