import { and, eq } from "drizzle-orm";
import { messages } from "#core/conversations/schema.ts";
import { withSource } from "#core/conversations/sources.ts";
import type { AttachmentPort } from "#engine/steps/ports.ts";
import type { Store } from "#platform/db/store.ts";
import { portReading, readFrom } from "./port.ts";

export function storedAttachments(store: Store, mailboxId: string, { atOnce = true } = {}): AttachmentPort {
  return portReading(async (mail) => {
    const which = and(eq(messages.fingerprint, mail.fingerprint), eq(messages.mailboxId, mailboxId));
    return (await withSource(store, which, (source) => readFrom(mail, source))) ?? readFrom(mail, null);
  }, atOnce);
}
