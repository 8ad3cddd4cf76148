import type { Mail } from "./mail.ts";
import { readMime } from "./mime.ts";
import { type MailContent, partsOf } from "./parts.ts";
import { unpack } from "./unpack.ts";

/** With `listed`, the attachments match that list even if it was stored with a wrapper such as winmail.dat in it. */
export async function readContent(source: Uint8Array, listed: Mail["attachments"] = []): Promise<MailContent> {
  const sent = await partsOf(await readMime(source));
  const { html, attachments } = await unpack(source, sent);
  const listsWrapper = listed.some(({ name }, position) => name !== attachments[position]?.name);
  return { html, attachments: listsWrapper ? sent.attachments : attachments };
}
