import { useSearchParams } from "next/navigation";
import { useCallback, useEffect, useState } from "react";

export const FILTERS = [
  "mailboxId",
  "assignee",
  "tag",
  "priority",
  "due",
  "rung",
  "category",
  "days",
  "address",
] as const;

/** All that the inbox shows is in its address, so that a link or a reload gives the same screen. */
export type Address = Partial<Record<"place" | "conversation" | "q" | "sort" | (typeof FILTERS)[number], string>>;

export type Go = (change: Address, how?: "push" | "replace") => void;

/** The router reports a new address a moment late. A decision must move on before the next key, so state leads. */
export function useAddress(): [Address, Go] {
  const routed = useSearchParams().toString();
  const [query, setQuery] = useState(routed);
  useEffect(() => {
    if (routed === new URLSearchParams(location.search).toString()) setQuery(routed);
  }, [routed]);

  const go = useCallback<Go>((change, how = "replace") => {
    // An undo, or a failure's toast, can outlive this screen.
    const here = location.pathname === "/inbox";
    const merged = { ...(here && Object.fromEntries(new URLSearchParams(location.search))), ...change };
    const next = new URLSearchParams(
      Object.entries(merged).filter((entry): entry is [string, string] => Boolean(entry[1])),
    ).toString();
    if (!here) return location.assign(`/inbox?${next}`);
    setQuery(next);
    history[`${how}State`](null, "", `/inbox?${next}`);
  }, []);
  return [Object.fromEntries(new URLSearchParams(query)), go];
}
