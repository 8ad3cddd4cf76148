import type { Mail } from "#engine/mail/mail.ts";
import type { Lines } from "#engine/steps/cells.ts";
import type { AttachmentPort } from "#engine/steps/ports.ts";

/** A replay takes one mail through two flows, and a flow may read it in several steps. */
const read = new WeakMap<Mail, Promise<Lines[]>>();

type Source = Uint8Array | null | undefined;

export async function readFrom(mail: Mail, source: Source): Promise<Lines[]> {
  return (await import("./read.ts")).readAttachments(mail, source);
}

/** For mail whose bytes are at hand. */
export function attachmentPort(sourceOf: (mail: Mail) => Promise<Source>): AttachmentPort {
  return portReading(async (mail) => readFrom(mail, await sourceOf(mail)), true);
}

export function portReading(readAnew: (mail: Mail) => Promise<Lines[]>, atOnce: boolean): AttachmentPort {
  return {
    atOnce,
    read(mail) {
      const documents = read.get(mail) ?? readAnew(mail);
      read.set(mail, documents);
      return documents;
    },
  };
}
