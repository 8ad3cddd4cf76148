/** A run of words that stands apart on its line. `from` and `to` say where, in any unit. */
export interface Cell {
  text: string;
  from: number;
  to: number;
}

/** A text as it is laid out, so that a value can be found beside its label or under it. */
export type Lines = Cell[][];

/** Tabs, semicolons and bars part columns, which count by their order. So do wide gaps, which count by their place. */
export function linesOf(text: string): Lines {
  return text
    .split("\n")
    .map((line) =>
      /[\t;|]/.test(line)
        ? inColumns(line.split(/[\t;|]/))
        : Array.from(line.matchAll(/\S+(?:\s\S+)*/g), ({ 0: text, index }) => ({
            text,
            from: index,
            to: index + text.length,
          })),
    )
    .filter((cells) => /[\p{L}\d]/u.test(textOfLines([cells])));
}

export function inColumns(texts: string[]): Cell[] {
  return texts.flatMap((text, from) => (text.trim() ? { text: text.trim(), from, to: from + 1 } : []));
}

export function textOfLines(lines: Lines): string {
  return lines.map((cells) => cells.map(({ text }) => text).join("  ")).join("\n");
}
