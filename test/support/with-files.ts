import { mailFrom } from "./mail.ts";

/** A PNG of one pixel. */
export const PICTURE = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
export const SCRIPTED_SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>document.title="ran"</script></svg>';

/** The text and headers of a mail with these files, each a name, a type and its content. */
export function withFiles(files, words = "See the files.") {
  const parts = files.map(
    ([name, type, content]) =>
      `Content-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${Buffer.from(content).toString("base64")}`,
  );
  return {
    text: `${[`Content-Type: text/plain\n\n${words}`, ...parts].map((part) => `--part\n${part}\n`).join("")}--part--`,
    headers: { "Content-Type": "multipart/mixed; boundary=part" },
  };
}

export const mailWithFiles = (files) => mailFrom(withFiles(files));
