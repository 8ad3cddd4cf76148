import { withFirstData } from "@/app/_server/first-data.tsx";
import { FlowScreen } from "./screen.tsx";

export default withFirstData(FlowScreen, (read, { id = "" }) =>
  Promise.all([read("getFlow", { id }), read("flowResources", { id })]),
);
