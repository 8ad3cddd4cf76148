"use client";

import { keepPreviousData, queryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import { useProblemToast } from "../_ui/toast.tsx";
import { type CallOptions, call, type InputOf, type OperationName, type OutputOf, problemOf } from "./call.ts";
import type { Topic } from "./live.ts";
import { useSubmission } from "./submission.ts";

interface ReadOptions {
  /** Fetch again whenever one of these topics is published. */
  live?: Topic[];
  enabled?: boolean;
  /** Keep showing the last answer while one for new input loads. */
  keepPrevious?: boolean;
  refetchInterval?: number;
  /** For this long, another component that asks gets the last answer with no new call. */
  staleTime?: number;
}

export function operationQuery<Name extends OperationName>(name: Name, input: InputOf<Name>, live: Topic[] = []) {
  return queryOptions({
    queryKey: [name, input],
    queryFn: ({ signal }): Promise<OutputOf<Name>> => call(name, input, { signal }),
    meta: { live },
  });
}

/** The answer of a `read` operation, cached and shared between components. */
export function useOperation<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { live, keepPrevious, ...options }: ReadOptions = {},
) {
  const { data, error, isLoading, refetch } = useQuery({
    ...operationQuery(name, input, live),
    ...options,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
  return { data, problem: error ? problemOf(error) : undefined, loading: isLoading, refetch };
}

interface ActionOptions {
  /** The screen shows `problem` itself, so no toast is needed. */
  inline?: boolean;
  /** False leaves what is on screen as it is. By default all of it is fetched again. */
  refresh?: boolean;
}

/** An operation that changes something. See `useSubmission` for its errors, and for what `run` gives. */
export function useAction<Name extends OperationName>(name: Name, { inline, refresh = true }: ActionOptions = {}) {
  const queries = useQueryClient();
  const showProblem = useProblemToast();
  return useSubmission((input: InputOf<Name>, options?: CallOptions) => call(name, input, options), {
    onProblem: inline ? undefined : showProblem,
    onSuccess: () => void (refresh && queries.invalidateQueries()),
  });
}
