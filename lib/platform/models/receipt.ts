/** What a model call took. */
export interface Receipt {
  /** Its row in `modelCalls`. */
  callId: string;
  usage: Usage;
  /** What it counted against the spending caps. */
  charged: number;
  latency: number;
}

/** The receipt in an answer or a step of the AI SDK, or in the error of a call that was made. */
export function receiptOf(outcome: unknown): Receipt | undefined {
  return (outcome as { providerMetadata?: { sortroom?: Receipt } } | undefined)?.providerMetadata?.sortroom;
}

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** In US dollars. Null when the price or the usage is unknown. */
  cost: number | null;
}
