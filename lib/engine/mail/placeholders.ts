/** What a template or a snippet left unfilled in a text. */
export function placeholdersIn(text: string): string[] {
  return text.match(/\{\{-?\s*\p{L}[^{}]{0,200}\}\}|\{%-?\s*\p{L}[^{}]{0,200}%\}/gu) ?? [];
}
