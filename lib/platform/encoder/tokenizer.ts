import { Tokenizer } from "@huggingface/tokenizers";

/** The parts of tokenizer.json that are read here. */
export interface TokenizerFile {
  model: { type: string; unk_id: number; vocab: [piece: string, score: number][] };
  post_processor: { special_tokens: Record<string, { ids: number[] } | undefined> };
}

/** Gives a text's token ids, between the marks of its start and its end. */
export function tokenizerFrom(file: TokenizerFile): (text: string) => number[] {
  if (file.model.type === "Unigram") return unigram(file);
  const tokenizer = new Tokenizer(file, {});
  return (text) => tokenizer.encode(text).ids;
}

const LONGEST_PIECE = 16;
const UNKNOWN_SCORE = -100;

/** SentencePiece's likeliest cut of each word. The library's own takes 280 MB for a multilingual vocabulary. */
function unigram({ model: { vocab, unk_id: unknown }, post_processor }: TokenizerFile) {
  const idOf = new Map(vocab.map(([piece], id) => [piece, id]));
  const scores = Float64Array.from(vocab, ([, score]) => score);
  const [start = [], end = []] = ["<s>", "</s>"].map((mark) => post_processor.special_tokens[mark]?.ids);
  // In a mail, "</s>" is text.
  for (const mark of ["<s>", "</s>", "<pad>", "<unk>", "<mask>"]) idOf.delete(mark);

  function cut(word: string): number[] {
    const letters = [..."▁", ...word];
    const best = [{ score: 0, ids: [] as number[] }];
    for (let to = 1; to <= letters.length; to++) {
      let winner = { score: Number.NEGATIVE_INFINITY, ids: [] as number[] };
      for (let from = Math.max(0, to - LONGEST_PIECE); from < to; from++) {
        const id = idOf.get(letters.slice(from, to).join("")) ?? (from === to - 1 ? unknown : undefined);
        const before = best[from];
        if (id === undefined || !before) continue;
        const score = before.score + (id === unknown ? UNKNOWN_SCORE : (scores[id] ?? 0));
        const repeated = id === unknown && before.ids.at(-1) === unknown;
        if (score > winner.score) winner = { score, ids: repeated ? before.ids : [...before.ids, id] };
      }
      best.push(winner);
    }
    return best.at(-1)?.ids ?? [];
  }

  return (text: string) => {
    const words = text.normalize("NFKC").match(/[^\s\p{Cc}\u200b-\u200f\ufffd]+/gu) ?? [];
    return [...start, ...words.flatMap(cut), ...end];
  };
}
