import type { Conversation } from "../conversation.ts";

/** The look-up of the latest run that found several rows. One that nobody has decided yet comes first. */
export function rowChoiceIn({ run, latestMessageId }: Conversation) {
  if (!run?.owed || run.status === "working" || run.messageId !== latestMessageId) return undefined;
  const all = run.trace.flatMap(({ set = {} }, position) =>
    Object.values(set).flatMap(({ value, candidates: rows }) => {
      const inUse = rows?.findIndex((row) => JSON.stringify(row) === JSON.stringify(value)) ?? -1;
      return rows ? { runId: run.id, position, rows, inUse } : [];
    }),
  );
  return all.find(({ inUse }) => inUse < 0) ?? all.at(-1);
}
