"use client";

import { useMutation } from "@tanstack/react-query";
import { useCallback, useRef } from "react";
import { SortroomError } from "#platform/base/errors.ts";
import { startAttempt } from "../_ui/field-errors.ts";
import { problemOf } from "./call.ts";

/** A quick server has answered the first click before the second one comes. */
const DOUBLE_CLICK = 500;

const SHOWN = new Error("The form's fields show what is wrong.");

type ShowAtFields = ReturnType<typeof startAttempt>;

interface Handlers {
  onSuccess?(): void;
  onProblem?(error: unknown): void;
}

/**
 * What all that a form or a button sends has in common. An error about a field goes under that field, and `problem`
 * is the rest. The same request again, while the first is on its way or by a double click, is not sent.
 * `run` never throws: it gives the answer, or undefined after a failure or for such a repeat.
 */
export function useSubmission<Request extends unknown[], Answer>(
  send: (...request: Request) => Promise<Answer>,
  { onSuccess, onProblem }: Handlers = {},
) {
  const last = useRef<{ key: string; until: number }>(null);
  const { mutateAsync, isPending, error, data, reset } = useMutation({
    mutationFn: async ({ request, showAtFields }: { request: Request; showAtFields: ShowAtFields }) => {
      try {
        return await send(...request);
      } catch (cause) {
        const rest = showAtFields(problemOf(cause));
        throw rest ? new SortroomError("invalid", rest, { cause }) : SHOWN;
      }
    },
    onError: (failure) => failure !== SHOWN && onProblem?.(failure),
    onSuccess,
  });

  const run = useCallback(
    async (...request: Request): Promise<Answer | undefined> => {
      const [key, startedAt] = [keyOf(request), performance.now()];
      if (last.current?.key === key && startedAt < last.current.until) return undefined;
      const attempt = { key, until: Infinity };
      last.current = attempt;
      try {
        const answer = await mutateAsync({ request, showAtFields: startAttempt() });
        attempt.until = startedAt + DOUBLE_CLICK;
        return answer;
      } catch {
        attempt.until = 0;
        return undefined;
      }
    },
    [mutateAsync],
  );

  const startOver = useCallback(() => {
    last.current = null;
    reset();
  }, [reset]);

  const problem = error && error !== SHOWN ? problemOf(error) : undefined;
  return { run, pending: isPending, problem, data, reset: startOver };
}

function keyOf(request: unknown): string {
  return JSON.stringify(request, (_name, value) =>
    value instanceof File ? [value.name, value.size, value.lastModified] : value instanceof Blob ? value.size : value,
  );
}
