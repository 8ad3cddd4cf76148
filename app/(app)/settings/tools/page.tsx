import { withFirstData } from "@/app/_server/first-data.tsx";
import { ToolsScreen } from "./screen.tsx";

export default withFirstData(ToolsScreen, (read) => read("listToolServers", {}));
