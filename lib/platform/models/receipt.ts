/** What a model call took. */
export interface Receipt {
  usage: Usage;
  /** What it counted against the spending caps. */
  charged: number;
  latency: number;
}

/** What a failed call still cost, if the error came from one. */
export function receiptOf(error: unknown): Receipt | undefined {
  return error instanceof Error ? (error as { receipt?: Receipt }).receipt : undefined;
}

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** In US dollars. Null when the price or the usage is unknown. */
  cost: number | null;
}
