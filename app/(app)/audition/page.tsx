import { withFirstData } from "@/app/_server/first-data.tsx";
import { mailboxToShow } from "../history/mailbox-to-show.ts";
import { USUAL_MINUTES } from "./audition.ts";
import { AuditionScreen } from "./screen.tsx";

export default withFirstData(AuditionScreen, async (read, asked) => {
  const mailboxId = mailboxToShow((await read("getStatus", {}))?.mailboxes, asked.mailbox)?.id;
  if (mailboxId) await read("getAudition", { mailboxId, ...USUAL_MINUTES });
});
