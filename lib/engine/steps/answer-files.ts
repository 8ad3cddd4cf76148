import { previewType } from "#engine/mail/previews.ts";

const DATA_URL = /^data:[\w.+/=;-]{0,100};base64,/;

export const withoutDataUrl = (text: string) => text.replace(DATA_URL, "");

export function isEncodedFile(text: string): boolean {
  const base64 = withoutDataUrl(text);
  const [beginning = ""] = /^(?:[A-Za-z\d+/]{4}){1,11}/.exec(base64) ?? [];
  const bytes = Uint8Array.from(atob(beginning), (byte) => byte.charCodeAt(0));
  return previewType(bytes) !== null && !/[^\w+/=\r\n-]/.test(base64);
}
