import type { Download } from "#core/operations/operation.ts";

/** Types that no browser runs. Whatever else a sender claims is served as plain bytes. */
const HARMLESS_TYPE =
  /^(image\/(png|jpeg|gif|webp|avif)|application\/(pdf|json|zip)|text\/(plain|csv)|message\/rfc822)$/;

export function isDownload(output: unknown): output is Download {
  return typeof output === "object" && output !== null && "download" in output;
}

export function downloadResponse({ download: { name, type, content } }: Download): Response {
  // Direction marks could make "fdp.exe" read as "exe.pdf".
  const fileName =
    name
      .toWellFormed()
      .replace(/[\p{Cc}\p{Cf}/\\]/gu, "_")
      .slice(-200)
      .toWellFormed() || "attachment";
  const plainName = fileName.replace(/[^\w .()-]/g, "_");
  const encodedName = encodeURIComponent(fileName).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  const bareType = type.toLowerCase().replace(/\s*;.*/s, "");
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  // Given the bytes themselves, a response would copy them twice.
  const body = new ReadableStream({
    start(stream) {
      stream.enqueue(bytes);
      stream.close();
    },
  });
  return new Response(body, {
    headers: {
      "content-length": String(bytes.length),
      "content-type": HARMLESS_TYPE.test(bareType) ? bareType : "application/octet-stream",
      "content-disposition": `attachment; filename="${plainName}"; filename*=UTF-8''${encodedName}`,
    },
  });
}
