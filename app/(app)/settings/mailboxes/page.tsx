import { withFirstData } from "@/app/_server/first-data.tsx";
import { MailboxesScreen } from "./screen.tsx";

export default withFirstData(MailboxesScreen, (read) => read("listMailboxes", {}));
