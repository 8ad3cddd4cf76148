import { withFirstData } from "@/app/_server/first-data.tsx";
import { AccountScreen } from "./screen.tsx";

export default withFirstData(AccountScreen, (read) => Promise.all([read("myAccount", {}), read("getSignature", {})]));
