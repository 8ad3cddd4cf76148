import type { Mail } from "#engine/mail/mail.ts";
import type { Lines } from "#engine/steps/cells.ts";
import type { AttachmentPort } from "#engine/steps/ports.ts";

/** A replay takes one mail through two flows, and a flow may read it in several steps. */
const read = new WeakMap<Mail, Promise<Lines[]>>();

export function attachmentPort(
  sourceOf: (mail: Mail) => Promise<Uint8Array | null | undefined>,
  { atOnce = true } = {},
): AttachmentPort {
  const readAnew = async (mail: Mail) => (await import("./read.ts")).readAttachments(mail, await sourceOf(mail));
  return {
    atOnce,
    read(mail) {
      const documents = read.get(mail) ?? readAnew(mail);
      read.set(mail, documents);
      return documents;
    },
  };
}
