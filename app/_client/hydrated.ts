import { useSyncExternalStore } from "react";

const never = () => () => {};

/** False on the server and while React takes over its HTML. What only a browser knows must wait for true. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
}
