export { connectMailbox, finishMailboxSignIn, startMailboxSignIn, suggestMailServers } from "./connect.ts";
export { listHolidays } from "./holidays.ts";
export {
  getMailbox,
  listMailboxes,
  listMailboxFolders,
  removeMailbox,
  setMailboxFlow,
  suggestReceivingServer,
  updateMailbox,
} from "./manage.ts";
export { addSampleMailbox } from "./sample.ts";
