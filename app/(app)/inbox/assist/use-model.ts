import { useOperation, useViewer } from "@/app/_client/index.ts";

/** Whether this person can ask a model. It is fetched once, not for each conversation. */
export function useHasModel(): boolean {
  const enabled = useViewer().can("draft");
  const { data } = useOperation("getModel", {}, { live: ["settings"], staleTime: Number.POSITIVE_INFINITY, enabled });
  return Boolean(data?.name);
}
