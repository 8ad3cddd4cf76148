import { withFirstData } from "@/app/_server/first-data.tsx";
import { DataScreen } from "./screen.tsx";

export default withFirstData(DataScreen, (read) => read("getDataPolicy", {}));
