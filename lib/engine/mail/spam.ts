import type { HeaderIndex } from "./headers.ts";
import { isSpamSubject } from "./subject.ts";

const YES = /^(?:yes|true|spam|1$)/i;

/** How each filter writes its verdict. A mere score counts only where its maker fixes the threshold. */
const VERDICTS = Object.entries({
  "x-spam-flag": YES,
  "x-spam-status": YES,
  "x-spam": YES,
  "x-gm-spam": YES,
  "x-bogosity": YES,
  "x-dspam-result": YES,
  "x-barracuda-spam-status": YES,
  "x-spamd-result": /^\w+: true/i,
  "x-rspamd-action": /^(?:add.header|rewrite.subject|reject)/i,
  "x-ms-exchange-organization-scl": /^[5-9]/,
  "x-forefront-antispam-report": /(?:^|;)\s*(?:SCL:[5-9]|SFV:(?:SPM|SKS|SKB|BLK))/,
});

/** Only the topmost header of each name counts: lower ones are from servers further away, or from the sender. */
export function isMarkedAsSpam(headers: HeaderIndex, subject: string): boolean {
  return VERDICTS.some(([name, verdict]) => verdict.test(headers.get(name) ?? "")) || isSpamSubject(subject);
}
