import { useQuery } from "@tanstack/react-query";
import { operationQuery } from "@/app/_client/index.ts";
import { MINUTE } from "@/lib/base/time.ts";

/** Those to whom mail can be assigned. */
export function usePeople() {
  return useQuery({ ...operationQuery("listAssignees", {}), staleTime: MINUTE }).data?.items;
}
