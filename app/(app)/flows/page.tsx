import { withFirstData } from "@/app/_server/first-data.tsx";
import { FlowsScreen } from "./screen.tsx";

export default withFirstData(FlowsScreen, (read) => read("listFlows", {}));
