import { withFirstData } from "@/app/_server/first-data.tsx";
import { TablesScreen } from "./screen.tsx";

export default withFirstData(TablesScreen, (read) => read("listTables", {}));
