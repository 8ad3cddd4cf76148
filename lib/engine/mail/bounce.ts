import { clip, oneLine } from "#platform/base/text.ts";
import { isAddress } from "./address.ts";
import { firstMailbox, type HeaderIndex, messageIdsIn } from "./headers.ts";
import type { Mail } from "./mail.ts";
import { asBuffer, storable } from "./mime.ts";
import type { AttachmentContent } from "./parts.ts";

const READ_LENGTH = 32 * 1024;
const STATUS_PART = /^message\/(?:global-)?delivery-status$/;
const RETURNED_PART = /^(?:message\/(?:rfc822|global|global-headers|rfc822-headers)|text\/rfc822-headers)$/;
const DELAY_SUBJECT = /\bdelay|^warning:|could not send message for|still being retried|zpožděn|verzöger/i;
const DELAY_TEXT = /this is (?:just |only )?a warning|will (?:be retried|(?:keep|continue) (?:re)?trying)/i;
const SERVER_ANSWER = /(?<![\w.])(?:5\d\d[ :-]+\D|5\d\d[ -]5\.\d|5\.\d{1,3}\.\d{1,3} )/;
const PLAIN_ANSWER =
  /unknown|not exist|not found|no such|full|quota|rejected|refused|invalid|disabled|too (?:large|big)/i;

interface Notice extends Pick<Mail, "from" | "to" | "subject" | "text" | "references"> {
  headers: HeaderIndex;
  attachments: AttachmentContent[];
}

/** What failed and why. Null when the notice reports only a delay or a success. */
export function bounceOf(notice: Notice): Mail["bounce"] {
  const text = notice.text.slice(0, READ_LENGTH);
  // Some servers paste the report's fields into the text.
  const report = textOfPart(notice, STATUS_PART) || text;
  const recipients = report.split(/\n\r?\n/).filter((block) => field(block, "action"));
  const failure = recipients.find((block) => /^(?:fail|expired)/i.test(field(block, "action") ?? ""));
  if (!failure && recipients.some((block) => /^(?:del|relayed|expanded)/i.test(field(block, "action") ?? "")))
    return null;
  if (!failure && (DELAY_SUBJECT.test(notice.subject) || DELAY_TEXT.test(text.slice(0, 2000)))) return null;

  const fields = failure ?? report;
  const returned = textOfPart(notice, RETURNED_PART) || text;
  const reason = untyped(field(fields, "diagnostic-code")) || reasonIn(text) || field(fields, "status");
  return {
    messageId: messageIdsIn(field(returned, "message-id"))[0] ?? notice.references.at(-1) ?? null,
    recipient: recipientOf(notice, fields, text) ?? firstMailbox(field(returned, "to"))?.address ?? null,
    reason: clip(oneLine(reason || notice.subject), 500),
  };
}

function recipientOf(notice: Notice, fields: string, text: string): string | undefined {
  const named =
    firstMailbox(untyped(field(fields, "original-recipient"))) ??
    firstMailbox(untyped(field(fields, "final-recipient"))) ??
    firstMailbox(notice.headers.get("x-failed-recipients"));
  if (named) return named.address;
  const parties = [notice.from, ...notice.to].map((party) => party?.address);
  const [explanation = ""] = text.toLowerCase().split(/^(?:received|return-path|message-id):/m, 1);
  return explanation
    .split(/[\s<>"'()[\]:;,]+|\.{2,}|\.(?=\s|$)/)
    .find((word) => isAddress(word) && !parties.includes(word) && !/^(?:postmaster|mailer-daemon)@/.test(word));
}

function reasonIn(text: string): string | undefined {
  const lines = text.split("\n");
  return lines.find((line) => SERVER_ANSWER.test(line)) ?? lines.find((line) => PLAIN_ANSWER.test(line));
}

function textOfPart({ attachments }: Notice, type: RegExp): string {
  const part = attachments.find((attachment) => type.test(attachment.type));
  return part ? storable(asBuffer(part.bytes).toString("utf8", 0, READ_LENGTH)) : "";
}

function field(block: string, name: string): string | undefined {
  return new RegExp(`^[ >]{0,8}${name}:(.*(?:\\r?\\n[ \\t].*)*)`, "im").exec(block)?.[1]?.trim();
}

/** Report fields name their kind first: "rfc822; jane@example.org". */
function untyped(value: string | undefined): string | undefined {
  return value?.replace(/^[\w-]+ ?;\s*/, "");
}
