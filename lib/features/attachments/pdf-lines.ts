import type { Cell, Lines } from "#engine/steps/cells.ts";
import { tidyText } from "#features/knowledge/document-text.ts";
import { readInThread } from "#features/knowledge/read-in-thread.ts";

const MOST_PAGES = 50;

/** `y` is the baseline, counted from the top. */
interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

// Slanted text is a stamp or a watermark, and belongs to no line.
const READER = {
  library: "unpdf",
  read: `async ({ getDocumentProxy }, bytes) => {
    const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
    if (pdf.numPages > ${MOST_PAGES}) return null;
    const pages = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const view = page.getViewport({ scale: 1 });
      const { items } = await page.getTextContent();
      pages.push(items.flatMap(({ str: text, width, height: size, transform: [a, b, , , left, bottom] }) => {
        const [x, y] = view.convertToViewportPoint(left, bottom);
        const [onX, onY] = view.convertToViewportPoint(left + a, bottom + b);
        return text.trim() && Math.abs(onY - y) < (onX - x) / 10 ? { text, x, y, width, size } : [];
      }));
    }
    return pages;
  }`,
};

/** By where the words stand, since a form often draws all its labels first and all its values later. Null if too long. */
export async function pdfLines(name: string, bytes: Uint8Array): Promise<Lines | null> {
  const pages = await readInThread<Piece[][] | null>(name, bytes, READER);
  return pages?.flatMap(rowsOf).map(cellsOf) ?? null;
}

function rowsOf(pieces: Piece[]): Piece[][] {
  const rows: Piece[][] = [];
  for (const piece of pieces.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    const [first] = row ?? [];
    if (row && first && piece.y - first.y < Math.max(piece.size, first.size) / 2) row.push(piece);
    else rows.push([piece]);
  }
  return rows;
}

function cellsOf(row: Piece[]): Cell[] {
  const cells: Cell[] = [];
  let last: Piece | undefined;
  for (const piece of row.toSorted((a, b) => a.x - b.x)) {
    const { text, x, width, size } = piece;
    // Some programs make bold text by printing it twice.
    if (last?.text === text && x - last.x < Math.min(1, width / 2)) continue;
    last = piece;
    const cell = cells.at(-1);
    if (!cell || x - cell.to > size * 0.7) cells.push({ text, from: x, to: x + width });
    else Object.assign(cell, { text: cell.text + (x - cell.to > size * 0.15 ? " " : "") + text, to: x + width });
  }
  return cells.map((cell) => ({ ...cell, text: tidyText(cell.text) }));
}
