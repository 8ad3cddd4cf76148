import { withFirstData } from "@/app/_server/first-data.tsx";
import { HttpScreen } from "./screen.tsx";

export default withFirstData(HttpScreen, (read) => read("httpSettings", {}));
