/** How the files that a label or an invoice comes in begin, in base64. */
const BEGINNINGS = {
  JVBERi: { type: "application/pdf", extension: "pdf" },
  iVBORw0KGg: { type: "image/png", extension: "png" },
  "/9j/": { type: "image/jpeg", extension: "jpg" },
  R0lGOD: { type: "image/gif", extension: "gif" },
};

const DATA_URL = /^data:[\w.+/=;-]{0,100};base64,/;

export function kindOfFile(base64: string) {
  return Object.entries(BEGINNINGS).find(([beginning]) => base64.startsWith(beginning))?.[1];
}

export const withoutDataUrl = (text: string) => text.replace(DATA_URL, "");

export function isEncodedFile(text: string): boolean {
  const base64 = withoutDataUrl(text);
  return kindOfFile(base64) !== undefined && !/[^\w+/=\r\n-]/.test(base64);
}
