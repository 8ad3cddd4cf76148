const foldAnyScript = (text: string) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");

/** What each Latin character folds to in ASCII, or 0. */
const IN_ASCII = Uint8Array.from({ length: 0x180 }, (_, code) => {
  const folded = foldAnyScript(String.fromCharCode(code));
  return /^\p{ASCII}$/u.test(folded) ? folded.charCodeAt(0) : 0;
});
const bytes = new Uint8Array(20_000);
const decoder = new TextDecoder();

/** Lower case without accents, the form in which all text is compared and searched. */
export function fold(text: string): string {
  if (!/[\u0080-\uffff]/.test(text)) return text.toLowerCase();
  if (text.length > bytes.length) return foldAnyScript(text);
  // V8 keeps a string that is made from bytes at one byte a character, where patterns with \p{L} run seven times faster.
  for (let at = 0; at < text.length; at++) {
    const byte = IN_ASCII[text.charCodeAt(at)];
    if (!byte) return foldAnyScript(text);
    bytes[at] = byte;
  }
  return decoder.decode(bytes.subarray(0, text.length));
}

export function wordsOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** Puts values in place of their `{names}`. */
export function fillIn(text: string, values: Record<string, string | number>): string {
  return text.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name] ?? ""));
}
