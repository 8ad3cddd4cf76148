import { withFirstData } from "@/app/_server/first-data.tsx";
import { AccountScreen } from "./screen.tsx";

export default withFirstData(AccountScreen, (read) => read("myAccount", {}));
