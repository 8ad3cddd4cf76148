import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useCallback, useState } from "react";
import { MINUTE } from "#platform/base/time.ts";
import { type InputOf, operationQuery, problemOf, useSettled } from "@/app/_client/index.ts";
import { LISTS } from "../../_shell/views.ts";
import type { Address } from "../address.ts";
import type { Row } from "../conversation.ts";
import { FIRST_ROWS, listAt } from "./list-input.ts";

const MORE_ROWS = 100;
const MOST_ROWS = 2000;
const TYPING_PAUSE = 120;
const NONE: Row[] = [];

export type List = ReturnType<typeof useList>;

/** The list grows by asking for more rows from the top, so that one request keeps all of it fresh. */
export function useList(address: Address) {
  const { name, sort, query, input } = listAt({ ...address, place: LISTS.find((known) => known === address.place) });
  const key = JSON.stringify(input);
  // A word costs one search, and not one for each letter.
  const typed = [address.q, address.category, address.address].join(" ");
  const typing = useSettled(typed, TYPING_PAUSE) !== typed && typed.trim() !== "";
  const [grown, grow] = useState({ key, limit: FIRST_ROWS });
  const limit = grown.key === key ? grown.limit : FIRST_ROWS;
  const { data, error, isPlaceholderData } = useQuery({
    ...listQuery({ ...input, limit }),
    enabled: !typing,
    placeholderData: keepPreviousData,
  });
  const more = useCallback(() => grow({ key, limit: limit + MORE_ROWS }), [key, limit]);
  const current = data !== undefined && !isPlaceholderData;
  return {
    name,
    key,
    sort,
    query,
    asOf: data?.asOf,
    rows: data?.items ?? NONE,
    total: data?.total,
    /** Counting stopped at `total`. */
    orMore: input.countUpTo !== undefined && data?.total === input.countUpTo,
    problem: error && problemOf(error),
    /** False while the rows are still those of the list before. */
    current,
    more: current && data.next && limit < MOST_ROWS ? more : undefined,
    /** There are more, but only a search or a filter reaches them. */
    cut: Boolean(data?.next) && limit >= MOST_ROWS,
  };
}

/** Events keep it fresh. It is also asked for every minute, since no event says that a snooze has ended. */
export function listQuery(input: InputOf<"listConversations">) {
  const query = operationQuery("listConversations", { limit: FIRST_ROWS, ...input }, ["inbox"]);
  return { ...query, refetchInterval: MINUTE, staleTime: MINUTE, gcTime: 0 };
}
