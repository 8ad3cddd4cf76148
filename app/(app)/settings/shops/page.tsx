import { withFirstData } from "@/app/_server/first-data.tsx";
import { ShopsScreen } from "./screen.tsx";

export default withFirstData(ShopsScreen, (read) => read("listShops", {}));
