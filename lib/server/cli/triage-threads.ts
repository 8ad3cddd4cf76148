import { compareQuote, type EarlierMail, lengthOf } from "#engine/mail/compare-quote.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { parseMail } from "#engine/mail/parse.ts";

/** An mbox may be larger than memory, so the oldest mail is forgotten. */
const MOST_CHARACTERS = 20_000_000;

/** Reads mails in the order of the calls, and compares what each quotes with those read before it. */
export function threadReader(ours: string[]): (bytes: Uint8Array) => Promise<Mail> {
  const seen = new Map<string, EarlierMail>();
  let held = 0;
  let previous: Promise<unknown> = Promise.resolve();

  async function read(bytes: Uint8Array): Promise<Mail> {
    const parsed = await parseMail(bytes, { ours, receivedAt: Date.now() });
    const mail = compareQuote(
      parsed,
      parsed.references.flatMap((reference) => seen.get(reference) ?? []),
    );
    const { messageId, from, newText, doubtful, signature } = mail;
    if (messageId && !seen.has(messageId)) {
      seen.set(messageId, { messageId, from, newText, doubtful, signature });
      held += sizeOf(mail);
    }
    if (held > MOST_CHARACTERS) forgetHalf();
    return mail;
  }

  function forgetHalf() {
    for (const [messageId, oldest] of seen) {
      if (held <= MOST_CHARACTERS / 2) return;
      seen.delete(messageId);
      held -= sizeOf(oldest);
    }
  }

  return (bytes) => {
    const mail = previous.then(() => read(bytes));
    previous = mail.catch(() => {});
    return mail;
  };
}

/** With an allowance for the entry itself. */
function sizeOf(mail: EarlierMail): number {
  return 200 + lengthOf(mail);
}
