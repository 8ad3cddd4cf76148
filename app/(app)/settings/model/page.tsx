import { withFirstData } from "@/app/_server/first-data.tsx";
import { ModelScreen } from "./screen.tsx";

export default withFirstData(ModelScreen, (read) =>
  Promise.all([read("getModel", {}), read("getSpending", {}), read("getEncoder", {})]),
);
