import { useCallback, useState } from "react";
import { type InputOf, useAction } from "@/app/_client/index.ts";
import type { Row } from "../conversation.ts";
import type { List } from "./use-list.ts";

interface Chosen {
  /** The list that it was made in. Another list has no selection. */
  key: string;
  /** By id, how each conversation stood when it was chosen, so that later mail is noticed. */
  seen: Map<string, string>;
  last?: string;
}

export type Selection = ReturnType<typeof useSelection>;

export function useSelection({ key, rows, query, asOf }: List) {
  const [stored, choose] = useState<Chosen>();
  if (stored && stored.key !== key) choose(undefined);
  const matching = useAction("selectConversations", { refresh: false });

  /** With `range`, everything from the row that was chosen last is taken too. */
  const toggle = useCallback(
    (row: Row, range?: boolean) =>
      choose((before) => {
        const seen = new Map(before?.seen);
        const ends = [row.id, before?.last].map((id) => rows.findIndex((one) => one.id === id));
        const run = range && !ends.includes(-1) ? rows.slice(Math.min(...ends), Math.max(...ends) + 1) : undefined;
        if (run || !seen.delete(row.id)) for (const one of run ?? [row]) seen.set(one.id, seen.get(one.id) ?? one.seen);
        return { key, seen, last: row.id };
      }),
    [key, rows],
  );

  return {
    /** Undefined unless the person is selecting. */
    seen: stored?.seen,
    toggle,
    loading: matching.pending,
    none: () => choose({ key, seen: new Map() }),
    end: () => choose(undefined),
    /** Says whether more match than can be taken at once. */
    async all() {
      choose((before) => before ?? { key, seen: new Map() });
      const found = await matching.run({ ...query, asOf } as InputOf<"selectConversations">);
      const seen = new Map(found?.conversations.map((one) => [one.id, one.seen]));
      if (found) choose((before) => (before?.key === key ? { key, seen } : before));
      return found?.more;
    },
  };
}
