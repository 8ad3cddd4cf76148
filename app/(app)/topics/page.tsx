import { withFirstData } from "@/app/_server/first-data.tsx";
import { TopicsScreen } from "./screen.tsx";

export default withFirstData(TopicsScreen, (read, { mailbox }) => read("listTopics", { mailboxId: mailbox }));
