import { withFirstData } from "@/app/_server/first-data.tsx";
import { AuditScreen } from "./screen.tsx";

export default withFirstData(AuditScreen, (read) =>
  Promise.all([read("listAudit", { show: "all" }), read("listAccounts", {}), read("listFlows", {})]),
);
