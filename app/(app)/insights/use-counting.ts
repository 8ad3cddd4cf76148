import { useEffect, useState } from "react";
import { SECOND } from "#platform/base/time.ts";
import { type InputOf, useOperation } from "@/app/_client/index.ts";
import type { Topic } from "@/app/_client/live.ts";

type Name = "getInsights" | "getTeamReport" | "listDecisions";

/** Reads a report, and again each second while the newest mail is still being counted. */
export function useCounting<Of extends Name>(name: Of, input: InputOf<Of>, live?: Topic[]) {
  const [behind, setBehind] = useState(false);
  const read = useOperation(name, input, { live, keepPrevious: true, refetchInterval: (behind ? 1 : 15) * SECOND });
  const complete = (read.data as { complete: boolean } | undefined)?.complete;
  useEffect(() => setBehind(complete === false), [complete]);
  return { report: read.data, problem: read.problem, loading: read.loading, behind };
}
