import { withFirstData } from "@/app/_server/first-data.tsx";
import { MailboxScreen } from "./screen.tsx";

export default withFirstData(MailboxScreen, async (read, { id = "" }) => {
  const [mailbox] = await Promise.all([
    read("getMailbox", { id }),
    read("listFlows", {}),
    read("listMailboxes", {}),
    read("listCategories", {}),
  ]);
  if (mailbox) {
    const { timeZone, businessHours } = mailbox.settings;
    await read("listHolidays", { timeZone, place: businessHours.holidays });
  }
  if (!mailbox?.account?.verifier) await read("suggestReceivingServer", { id });
});
