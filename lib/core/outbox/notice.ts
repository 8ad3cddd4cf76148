import { composeMail, newMessageId } from "#engine/mail/compose.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { connectSmtp, type SmtpAccount } from "./smtp.ts";

const MARK = "sortroom-notice";

/** A notice, or an answer to one. It starts no run, so that a notice sent to a watched mailbox cannot cause the next. */
export function concernsNotice({ messageId, references, headers }: Mail): boolean {
  return (
    [messageId, ...references].some((id) => id?.startsWith(`<${MARK}.`)) ||
    headers.some(([name]) => name === `x-${MARK}`)
  );
}

/** An unclear outcome counts as sent: a notice missed is better than one repeated without end. */
export async function mailNotice(
  account: SmtpAccount,
  from: string,
  to: string,
  notice: { subject: string; text: string },
): Promise<void> {
  const source = await composeMail({
    ...notice,
    from: { name: "Sortroom", address: from },
    to: [{ name: "", address: to }],
    messageId: newMessageId(from, `${MARK}.${newId()}`),
    date: Date.now(),
    autoSubmitted: "auto-generated",
    headers: { "X-Sortroom-Notice": "1" },
  });
  const line = await connectSmtp(account);
  const outcome = await line.send({ from, recipients: [to], source });
  line.close();
  if (outcome.status === "failed" || outcome.status === "retry")
    throw new SortroomError("unavailable", outcome.problem);
}
