/** Every provider has its own tokenizer, so text is cut into pieces that are seldom longer than anybody's token. */
const PIECE = /[A-Z]?[a-z]{1,4}|[A-Z]{1,2}|\d{1,3}|[!-/:-@[-`{-~]{1,2}|\s{2,8}| (?=\d)|[^ ]/g;

/** Signatures and the like go back to the provider, but are no text for the model. */
const shown = (key: string, value: unknown) => (key === "providerOptions" ? undefined : value);

/** Errs on the high side. */
export function estimateTokens(value: unknown): number {
  return (typeof value === "string" ? value : JSON.stringify(value, shown)).match(PIECE)?.length ?? 0;
}

/** The longest start of the text that fits. */
export function firstTokens(text: string, tokens: number): string {
  let count = 0;
  for (const { index } of text.slice(0, tokens * 9).matchAll(PIECE)) {
    if (++count > tokens) return text.slice(0, index).toWellFormed();
  }
  return text;
}

export function clipTokens(text: string, tokens: number): string {
  const start = firstTokens(text, tokens);
  return start.length < text.length ? `${start}…` : text;
}
