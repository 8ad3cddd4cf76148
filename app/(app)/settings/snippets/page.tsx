import { withFirstData } from "@/app/_server/first-data.tsx";
import { SnippetsScreen } from "./screen.tsx";

export default withFirstData(SnippetsScreen, (read) => read("listSnippets", {}));
