import { MINUTE } from "#platform/base/time.ts";
import { useOperation } from "@/app/_client/index.ts";
import type { Address } from "../address.ts";
import { listAt } from "./list-input.ts";

/** The person's saved views, each with its address, and whether that is the list at `shown`. */
export function useSavedViews(shown?: Address) {
  const keyOf = (address: Address) => JSON.stringify(listAt(address).query);
  const { data } = useOperation("listSavedViews", {}, { staleTime: MINUTE });
  return (data?.items ?? []).map(({ query, ...view }) => {
    const address = { place: "all", ...query };
    return { ...view, address, current: shown !== undefined && keyOf(address) === keyOf(shown) };
  });
}
