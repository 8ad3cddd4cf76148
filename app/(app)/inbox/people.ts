import { useOperation } from "@/app/_client/index.ts";
import { MINUTE } from "@/lib/base/time.ts";

/** Those to whom mail can be assigned. */
export function usePeople() {
  return useOperation("listAssignees", {}, { live: ["accounts"], staleTime: MINUTE }).data?.items;
}
