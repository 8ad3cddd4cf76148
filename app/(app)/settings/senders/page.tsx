import { withFirstData } from "@/app/_server/first-data.tsx";
import { SendersScreen } from "./screen.tsx";

export default withFirstData(SendersScreen, (read) => read("listSenderRules", {}));
