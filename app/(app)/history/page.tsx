import { withFirstData } from "@/app/_server/first-data.tsx";
import { mailboxToShow } from "./mailbox-to-show.ts";
import { HistoryScreen } from "./screen.tsx";

export default withFirstData(HistoryScreen, async (read, asked) => {
  const [status] = await Promise.all([read("getStatus", {}), read("listHistoryImports", {})]);
  const mailboxId = mailboxToShow(status?.mailboxes, asked.mailbox)?.id;
  if (!mailboxId) return;
  await Promise.all([
    read("listUnansweredHistory", { mailboxId }),
    read("listTopics", { mailboxId }),
    read("listFlows", {}),
  ]);
});
