import { withFirstData } from "@/app/_server/first-data.tsx";
import { SetupScreen } from "./screen.tsx";

export default withFirstData(SetupScreen, (read) =>
  Promise.all([
    read("listMailboxes", {}),
    read("getModel", {}),
    read("getEncoder", {}),
    read("listFlows", {}),
    read("listHistoryImports", {}),
  ]),
);
