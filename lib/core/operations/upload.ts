import type { SortroomError } from "#platform/base/errors.ts";
import type { Call } from "./operation.ts";

/** The whole of an upload. It stops reading as soon as that is over the limit. */
export async function readUpload(upload: Call["upload"], limit: number, tooLarge: SortroomError): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of upload ?? []) {
    size += chunk.length;
    if (size > limit) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
