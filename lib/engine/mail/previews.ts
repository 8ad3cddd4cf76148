/** How the formats begin that a page can show and that run nothing. SVG is not among them, since it is a document. */
const BEGINNINGS = [
  ["image/png", /^89504e470d0a1a0a/],
  ["image/jpeg", /^ffd8ff/],
  ["image/gif", /^474946383[79]61/],
  ["image/webp", /^52494646.{8}57454250/],
  ["image/avif", /^.{8}66747970617669(?:66|73)/],
  // Some programs write a byte order mark or blank lines first.
  ["application/pdf", /^(?:efbbbf)?(?:0a|0d|20)*255044462d/],
] as const;

/** The type to preview a file as. Its name and the type that its sender gave it count for nothing. */
export function previewType(bytes: Uint8Array) {
  const head = Array.from(bytes.subarray(0, 32), (byte) => byte.toString(16).padStart(2, "0")).join("");
  return BEGINNINGS.find(([, beginning]) => beginning.test(head))?.[0] ?? null;
}
