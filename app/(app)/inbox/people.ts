import { MINUTE } from "#platform/base/time.ts";
import { useOperation } from "@/app/_client/index.ts";

/** Those to whom mail can be assigned. */
export function usePeople() {
  return useOperation("listAssignees", {}, { live: ["accounts"], staleTime: MINUTE }).data?.items;
}
