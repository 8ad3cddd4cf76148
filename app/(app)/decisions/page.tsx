import { withFirstData } from "@/app/_server/first-data.tsx";
import { DecisionsScreen } from "./screen.tsx";

export default withFirstData(DecisionsScreen, (read) =>
  Promise.all([read("listMailboxes", {}), read("listDecisions", { days: 30 })]),
);
