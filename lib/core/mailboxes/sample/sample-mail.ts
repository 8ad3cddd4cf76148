import { composeMail, newMessageId } from "#engine/mail/compose.ts";
import { MINUTE } from "#platform/base/time.ts";
import type { Fetched } from "../batches.ts";
import { CZECH } from "./czech.ts";
import { ENGLISH } from "./english.ts";

export const SAMPLE_ADDRESS = "hello@sample-shop.example";
const OPENING_MINUTES_AGO = 550;

/** An invented mail to an invented shop. Every address is in a domain that cannot exist. */
export interface Sample {
  minutesAgo: number;
  /** The oldest complaint opens first, so for a reader of this language it is dated before the others. */
  opensIn?: string;
  from: [name: string, address: string];
  subject: string;
  text: string;
  /** The same sender wrote this before, and had no answer. */
  earlier?: string;
  headers?: Record<string, string>;
  attachment?: { name: string; type: string; text: string };
}

/** Oldest first, as a server would hand it over. */
export async function sampleMail(language: string): Promise<Fetched[]> {
  const fetched: Fetched[] = [];
  for (const {
    minutesAgo,
    opensIn,
    from: [name, address],
    subject,
    text,
    earlier,
    headers,
    attachment,
  } of [...ENGLISH, ...CZECH]) {
    const write = async (date: number, letter: Partial<Parameters<typeof composeMail>[0]>) => {
      const to = [{ name: "Juniper Home", address: SAMPLE_ADDRESS }];
      const messageId = newMessageId(address);
      const source = await composeMail({
        from: { name, address },
        to,
        subject,
        text,
        headers,
        messageId,
        date,
        ...letter,
      });
      fetched.push({ source, direction: "in", history: false, receivedAt: date, location: null });
      return { messageId, references: [] };
    };
    const date = Date.now() - (opensIn === language ? OPENING_MINUTES_AGO : minutesAgo) * MINUTE;
    const answering = earlier ? await write(date - 180 * MINUTE, { text: earlier }) : undefined;
    const attachments = attachment && [{ ...attachment, bytes: Buffer.from(attachment.text) }];
    await write(date, { answering, attachments, subject: earlier ? `Re: ${subject}` : subject });
  }
  return fetched.sort((one, other) => one.receivedAt - other.receivedAt);
}
