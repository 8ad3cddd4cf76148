import { PAGE } from "@/app/_client/paging.ts";
import { withFirstData } from "@/app/_server/first-data.tsx";
import { flowToShow } from "./flow-to-show.ts";
import { EvalsScreen } from "./screen.tsx";

export default withFirstData(EvalsScreen, async (read, asked) => {
  const flowId = flowToShow((await read("listFlows", {}))?.items ?? [], asked.flow)?.id;
  if (!flowId) return;
  const cases = await read("listCases", { flowId, limit: 1 });
  await (cases?.total ? read("listEvals", { flowId }) : read("listCases", { flowId, limit: PAGE.cases }));
});
