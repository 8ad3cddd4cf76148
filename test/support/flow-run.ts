import { compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import { parseMail } from "#engine/mail/parse.ts";
import { attachmentPort } from "#features/attachments/port.ts";
import { mailFrom, OUR_ADDRESS } from "./mail.ts";

export const flowFrom = (steps) => ({ format: 1, name: "Test", start: Object.keys(steps)[0], steps });

/** A dry run in an office in Prague, by default on Monday 16 March 2026. Every look-up finds `row`. */
export async function runSteps(steps, { source = mailFrom(), now = "2026-03-16T10:00Z", row = {}, ...given } = {}) {
  const date = Date.parse(now);
  const mail = { ...(await parseMail(source, { ours: [OUR_ADDRESS], receivedAt: date })), date };
  const businessHours = { days: [1, 2, 3, 4, 5], from: "09:00", to: "17:00", ...given.hours };
  const mailbox = {
    address: OUR_ADDRESS,
    senderName: "Shop",
    timeZone: given.timeZone ?? "Europe/Prague",
    businessHours,
  };
  const ports = {
    lookup: { table: async () => [row] },
    attachments: attachmentPort(async () => source),
    ...given.ports,
  };
  return dryRun(compileFlow(flowFrom(steps)), { mail, unanswered: [mail], mailbox, now: date, ports });
}
