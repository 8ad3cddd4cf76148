import { withFirstData } from "@/app/_server/first-data.tsx";
import { PromisesScreen } from "./screen.tsx";

export default withFirstData(PromisesScreen, (read) => read("listPromises", { status: "open", limit: 50 }));
