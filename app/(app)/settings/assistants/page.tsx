import { withFirstData } from "@/app/_server/first-data.tsx";
import { AssistantsScreen } from "./screen.tsx";

export default withFirstData(AssistantsScreen, (read) => read("listAssistants", {}));
