import { withFirstData } from "@/app/_server/first-data.tsx";
import { NoticesScreen } from "./screen.tsx";

export default withFirstData(NoticesScreen, (read) => read("listNoticeChannels", {}));
