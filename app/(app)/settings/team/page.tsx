import { withFirstData } from "@/app/_server/first-data.tsx";
import { TeamScreen } from "./screen.tsx";

export default withFirstData(TeamScreen, (read) => read("listAccounts", {}));
